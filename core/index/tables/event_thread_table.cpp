#include "core/index/tables/event_thread_table.hpp"

#include "core/base/errors.hpp"

namespace weft {

void EventThreadTable::add(RecordFile& file, const Journal& journal) {
    for (const EventNote& event : journal.events) {
        if (raw(event.cpu) >= open_.size()) {
            if (event.cpu == CpuId::None)
                continue;
            open_.resize(raw(event.cpu) + 1);
        }
        OpenTurn& last = open_[raw(event.cpu)];
        if (last.thread != event.thread || last.events == 0) {
            if (!last.turns)
                last.turns = &turns_[event.cpu];
            last.turns->append(file, {last.events, event.thread});
            last.thread = event.thread;
        }
        ++last.events;
    }
}

void EventThreadTable::finish(RecordFile& file) {
    for (auto& [cpu, turns] : turns_)
        turns.flush(file);
    open_.clear();
}

std::pair<std::vector<EventThreadTable::Turn>, std::uint64_t>
EventThreadTable::turnsAround(const RecordFile& file, CpuId cpu, std::uint64_t event) const {
    const auto found = turns_.find(cpu);
    if (found == turns_.end())
        throw IndexDamaged();
    // The series takes event numbers for times.
    const Series<Codec>& turns = found->second;
    const std::size_t chunk = turns.chunkFor(timestampFromNs(static_cast<std::int64_t>(event + 1)));
    const Timestamp end = chunk + 1 < turns.chunkCount() ? turns.firstTimeOf(chunk + 1) : Timestamp::max();
    return {turns.read(file, chunk), static_cast<std::uint64_t>(toNs(end))};
}

} // namespace weft
