#include "core/analysis/why/cause_tables.hpp"

namespace weft {

namespace {

constexpr bool detail = true;

/// `causeOf(row)` gives a Cause.
template <class Row, class CauseOf>
void addBlame(TableBuilder<Row>& builder, CauseOf causeOf) {
    const auto add = [&](ColumnTitle title, auto get) {
        builder.add(std::move(title), [&](const Row& row) { return get(causeOf(row)); });
    };
    add({"tid", "TID", Unit::Id, detail}, [](const Cause& cause) { return cause.thread.tid; });
    add({"name", "Thread", Unit::Text, detail}, [](const Cause& cause) { return cause.thread.name; });
    add({"reason", "Reason", Unit::Text, detail}, [](const Cause& cause) { return nameOf(cause.reason); });
    add({"call", "Call", Unit::Text, detail}, [](const Cause& cause) { return cause.call; });
    add({"object", "Object", Unit::Text, detail}, [](const Cause& cause) { return cause.object; });
    add({"held_by", "Held by", Unit::Text, detail},
        [](const Cause& cause) { return cause.holder ? cause.holder->name : ""; });
    builder.setSubjects([&](const Row& row) { return RowSubject{causeOf(row).thread.id, causeOf(row).cpu}; });
}

} // namespace

FigureTable causeTable(const Explanation& explanation) {
    FigureTable table{.name = "causes", .title = "Causes", .rankedBy = "duration_ns"};
    TableBuilder builder(table, explanation.causes);
    builder.add({"duration_ns", "Time", Unit::Length}, &Cause::duration);
    builder.add({"text", "Cause"}, &Cause::sentence);
    builder.add({"count", "Count", Unit::Count, detail}, &Cause::count);
    addBlame(builder, std::identity());
    builder.add({"held_by_tid", "Holder's TID", Unit::Id, detail},
                [](const Cause& cause) { return cause.holder ? cause.holder->tid : unknownFigure; });
    builder.add({"held_by_priority", "Holder's priority", Unit::Priority, detail},
                [](const Cause& cause) { return cause.holder ? cause.holder->priority : std::nullopt; });
    builder.add({"held_in", "Holder's call", Unit::Text, detail}, &Cause::holderCall);
    builder.add({"priority", "Priority", Unit::Priority, detail},
                [](const Cause& cause) { return cause.thread.priority; });
    builder.add({"cpu", "CPU", Unit::Id, detail}, [](const Cause& cause) { return numberOf(cause.cpu); });
    builder.add({"device", "Device", Unit::Text, detail}, &Cause::device);
    builder.add({"note", "Note", Unit::Text, detail}, [](const Cause& cause) {
        return cause.isInversion      ? "priority inversion"
               : cause.isInferred     ? "inferred"
               : cause.isLateTimer    ? "late timer"
               : cause.outranksHolder ? "lower priority"
                                      : "";
    });
    return table;
}

FigureTable pathTable(const Explanation& explanation) {
    FigureTable table{.name = "path", .title = "Path"};
    TableBuilder builder(table, explanation.path);
    builder.add({"begin_ns", "Begin", Unit::Time}, [](const PathStep& step) { return step.range.begin; });
    builder.add({"end_ns", "End", Unit::Time}, [](const PathStep& step) { return step.range.end; });
    builder.add({"duration_ns", "Time", Unit::Length}, [](const PathStep& step) { return step.range.length(); });
    addBlame(builder, [&](const PathStep& step) -> const Cause& { return explanation.causes[step.cause]; });
    return table;
}

} // namespace weft
