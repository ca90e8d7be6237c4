#include "core/index/tables/priority_table.hpp"

#include "core/index/tables/row_reader.hpp"

namespace weft {

void PriorityTable::add(RecordFile& file, const Journal& journal) {
    for (const ContextSwitch& change : journal.switches) {
        note(file, change.from, change.fromPriority, change.time);
        note(file, change.to, change.toPriority, change.time);
    }
}

void PriorityTable::note(RecordFile& file, ThreadId thread, std::int16_t priority, Timestamp time) {
    if (thread == ThreadId::None || priority == unknownPriority)
        return;
    if (raw(thread) >= threads_.size())
        threads_.resize(raw(thread) + 1);
    Priorities& known = threads_[raw(thread)];
    if (known.first == unknownPriority)
        known.first = priority;
    else if (known.last != priority)
        changes_[thread].change(file, time, {RowState::Level, static_cast<std::uint16_t>(priority)});
    known.last = priority;
}

std::int16_t PriorityTable::at(const RecordFile& file, ThreadId thread, Timestamp time) const {
    if (const auto changes = changes_.find(thread); changes != changes_.end())
        if (const auto stretch = RowReader(file, changes->second, Timestamp::max()).at(time))
            return static_cast<std::int16_t>(stretch->value.label);
    return raw(thread) < threads_.size() ? threads_[raw(thread)].first : unknownPriority;
}

} // namespace weft
