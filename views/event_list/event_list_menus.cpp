#include "views/event_list/event_list.hpp"

#include "views/common/text.hpp"
#include "views/event_list/template_dialog.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QStandardItemModel>

namespace weft {

void EventList::setColumns(std::vector<EventColumn> columns) {
    std::vector<int> widths;
    for (const EventColumn& column : columns) {
        const auto old = static_cast<int>(std::find(columns_.begin(), columns_.end(), column) - columns_.begin());
        const bool keepsWidth = old < header_->count() && header_->visualIndex(old) + 1 < header_->count();
        widths.push_back(keepsWidth ? header_->sectionSize(old)
                                    : fontMetrics().horizontalAdvance(column.sample()) + 18);
    }
    columns_ = std::move(columns);
    titles_->clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        auto* title = new QStandardItem(' ' + columns_[i].title() + ' ');
        title->setTextAlignment((columns_[i].isNumeric() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
        titles_->setHorizontalHeaderItem(static_cast<int>(i), title);
    }
    for (std::size_t i = 0; i < columns_.size(); ++i)
        header_->resizeSection(static_cast<int>(i), widths[i]);
    fitTimeColumn();
}

void EventList::fitTimeColumn() {
    const int width = fontMetrics().horizontalAdvance(model_.timeText(model_.extent().end)) + 18;
    for (int i = 0; i < header_->count(); ++i) {
        if (columns_[i].kind == EventColumn::Kind::Time && header_->sectionSize(i) < width)
            header_->resizeSection(i, width);
    }
    viewport()->update();
}

void EventList::toggleColumn(const EventColumn& column) {
    std::vector<EventColumn> columns = columns_;
    if (std::erase(columns, column) == 0) {
        // Single fields go before the column of all fields, which takes the rest of the width.
        const auto kind = std::min(column.kind, EventColumn::Kind::Fields);
        const auto comesLater = [kind](const EventColumn& other) {
            return kind == EventColumn::Kind::Fields ? other.kind == kind : other.kind > kind;
        };
        columns.insert(std::find_if(columns.begin(), columns.end(), comesLater), column);
    }
    if (columns.empty())
        return;
    EventColumn::save(columns);
    setColumns(std::move(columns));
}

void EventList::fillColumnMenu(QMenu& menu) {
    const auto offer = [this](QMenu& where, const EventColumn& column) {
        QAction* action = where.addAction(menuText(column.title()), this, [this, column] { toggleColumn(column); });
        action->setCheckable(true);
        action->setChecked(std::find(columns_.begin(), columns_.end(), column) != columns_.end());
    };
    for (const EventColumn& column : EventColumn::standard())
        offer(menu, column);
    menu.addSeparator();
    for (const EventColumn& column : columns_) {
        if (column.kind == EventColumn::Kind::OneField)
            offer(menu, column);
    }
    QMenu* types = menu.addMenu("Field Of");
    types->setStyleSheet("QMenu { menu-scrollable: 1; }");
    for (const EventTypeSummary& type : model_.summary().eventTypes) {
        if (type.fields.empty())
            continue;
        QMenu* fields = types->addMenu(menuText(displayText(type.name)));
        connect(fields, &QMenu::aboutToShow, this, [fields, offer, names = type.fields] {
            fields->clear();
            for (const std::string& name : names)
                offer(*fields, {EventColumn::Kind::OneField, name});
        });
    }
}

void EventList::fillEventMenu(QMenu& menu, const EventRecord& event) {
    const auto offer = [this](QMenu& where, const QString& title, const std::string& condition) {
        where.addAction(menuText(title), this, [this, condition] { model_.narrowFilter(condition); });
    };
    const QString name = displayText(event.name);
    offer(menu, "Only " + name, "name == " + filterValue(event.name));
    offer(menu, "Hide " + name, "name != " + filterValue(event.name));
    if (event.tid)
        offer(menu, "Only Thread " + threadTitle(event.comm, *event.tid),
              onHostFilter(model_, event.host, "tid", *event.tid));
    if (event.cpu)
        offer(menu, QString("Only CPU %1").arg(*event.cpu), onHostFilter(model_, event.host, "cpu", *event.cpu));
    QMenu* values = menu.addMenu("Only This Value");
    values->setEnabled(!event.fields.empty());
    for (const FieldRecord& field : event.fields)
        offer(*values, displayText(field.name + " = " + field.text), fieldFilter(field.name, field.json));
    menu.addSeparator();
    menu.addAction("Copy", QKeySequence::Copy, this, &EventList::copySelection);
    menu.addAction("Copy Time", this,
                   [text = model_.timeText(event.time)] { QGuiApplication::clipboard()->setText(text); });
    menu.addAction("Export Events…", this, [this] { Q_EMIT model_.commandRequested("export-events"); });
    menu.addSeparator();
    menu.addAction("Display Template…", this, [this, event] { editTemplate(*this, event); });
}

void EventList::copySelection() {
    constexpr std::uint64_t mostRows = 5'000;
    if (!current_)
        return;
    const std::uint64_t first = std::min(anchor_, *current_);
    const std::uint64_t count = std::max(anchor_, *current_) - first + 1;
    if (count > mostRows) {
        Q_EMIT model_.notice("At most " + countText(mostRows) +
                             " rows can be copied. File ▸ Export Events has no limit.");
        return;
    }
    const std::uint64_t above = first > 0 ? 1 : 0;
    copyRequest_.start(fetch(
        first - above, static_cast<std::uint32_t>(count + above), [=, this](const std::vector<EventRecord>& events) {
            QStringList lines;
            for (std::size_t row = above; row < events.size(); ++row) {
                QStringList cells;
                for (const EventColumn& column : columns_)
                    cells << column.clipboardText(model_, events[row], row > 0 ? &events[row - 1] : nullptr);
                lines << cells.join('\t');
            }
            QGuiApplication::clipboard()->setText(lines.join('\n') + '\n');
            Q_EMIT model_.notice("Copied " + countText(count, "row", "rows") + '.');
        }));
}

} // namespace weft
