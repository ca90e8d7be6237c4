#pragma once

#include "views/model/trace_model.hpp"

#include <QStringList>

namespace weft {

/// One column of the event list.
struct EventColumn {
    enum class Kind : std::uint8_t { Number, Time, Delta, Host, Cpu, Thread, ThreadNumber, Name, Fields, OneField };

    Kind kind = Kind::Time;
    /// For OneField.
    std::string field;

    /// Every kind but OneField, in their usual order.
    static std::vector<EventColumn> standard();
    /// The user's choice, which all tabs start from.
    static std::vector<EventColumn> load();
    static void save(const std::vector<EventColumn>& columns);

    QString title() const;
    /// A text as wide as most of its cells.
    QString sample() const;
    bool isNumeric() const;
    /// `previous` is the event of the row above, or null.
    QString text(const TraceModel& model, const EventRecord& event, const EventRecord* previous) const;
    /// The same, in a form that a spreadsheet never takes for a formula.
    QString clipboardText(const TraceModel& model, const EventRecord& event, const EventRecord* previous) const;

    bool operator==(const EventColumn&) const = default;
};

} // namespace weft
