#include "views/event_list/event_columns.hpp"

#include "core/base/text.hpp"
#include "core/wording/display_template.hpp"
#include "views/common/text.hpp"
#include "views/model/library.hpp"

#include <QSettings>

#include <array>

namespace weft {

namespace {

struct ColumnKind {
    /// In the settings.
    const char* key;
    const char* title;
    const char* sample;
    bool isNumeric;
};

/// Indexed by EventColumn::Kind.
constexpr std::array<ColumnKind, 10> kinds{{
    {"number", "No.", "00,000,000", true},
    {"time", "Time", "+0.000000000 s", true},
    {"delta", "Since previous", "Since previous", true},
    {"host", "Host", "localhost.local", false},
    {"cpu", "CPU", "CPU", true},
    {"thread", "Thread", "kworker/u16:10H", false},
    {"tid", "TID", "000000", true},
    {"name", "Event", "syscall_entry_clock_nanosleep", false},
    {"fields", "Fields", "name=value name=value name=value name=value", false},
    {"field:", "", "0x000000000000", false},
}};

constexpr auto settingsKey = "events/columns";

} // namespace

std::vector<EventColumn> EventColumn::standard() {
    std::vector<EventColumn> columns;
    for (std::size_t i = 0; i < raw(Kind::OneField); ++i)
        columns.push_back({idAt<Kind>(i)});
    return columns;
}

std::vector<EventColumn> EventColumn::load() {
    std::vector<EventColumn> columns;
    const QString fieldPrefix = kinds.back().key;
    for (const QString& key : QSettings().value(settingsKey).toStringList()) {
        if (key.startsWith(fieldPrefix))
            columns.push_back({Kind::OneField, key.mid(fieldPrefix.size()).toStdString()});
        for (const EventColumn& column : standard()) {
            if (key == kinds[raw(column.kind)].key)
                columns.push_back(column);
        }
    }
    if (columns.empty())
        return {{Kind::Time}, {Kind::Cpu}, {Kind::Thread}, {Kind::ThreadNumber}, {Kind::Name}, {Kind::Fields}};
    return columns;
}

void EventColumn::save(const std::vector<EventColumn>& columns) {
    QStringList keys;
    for (const EventColumn& column : columns)
        keys << kinds[raw(column.kind)].key + QString::fromStdString(column.field);
    QSettings().setValue(settingsKey, keys);
}

QString EventColumn::title() const {
    return kind == Kind::OneField ? displayText(field) : kinds[raw(kind)].title;
}

QString EventColumn::sample() const {
    return kinds[raw(kind)].sample;
}

bool EventColumn::isNumeric() const {
    return kinds[raw(kind)].isNumeric;
}

QString EventColumn::text(const TraceModel& model, const EventRecord& event, const EventRecord* previous) const {
    switch (kind) {
    case Kind::Number: return countText(raw(event.position) + 1);
    case Kind::Time: return model.timeText(event.time);
    case Kind::Delta: return previous ? durationText(event.time - previous->time) : QString();
    case Kind::Host: return displayText(event.host);
    case Kind::Cpu: return event.cpu ? QString::number(*event.cpu) : QString();
    case Kind::Thread: return displayText(event.comm);
    case Kind::ThreadNumber: return event.tid ? QString::number(*event.tid) : QString();
    case Kind::Name: return displayText(event.name);
    case Kind::Fields:
    case Kind::OneField: break;
    }
    if (const std::string* pattern = Library::instance().templateFor(event.name); pattern && kind == Kind::Fields)
        return displayText(applyTemplate(*pattern, event));
    QStringList parts;
    for (const FieldRecord& each : event.fields) {
        if (kind == Kind::Fields)
            parts << displayText(each.name) + '=' + displayText(each.text);
        else if (each.name == field)
            return displayText(each.text);
    }
    return parts.join("  ");
}

QString EventColumn::clipboardText(const TraceModel& model, const EventRecord& event,
                                   const EventRecord* previous) const {
    const QString plain = text(model, event, previous);
    return isNumeric() || plain.isEmpty() || plain.front().isLetter()
               ? plain
               : QString::fromStdString(csvText(plain.toStdString()));
}

} // namespace weft
