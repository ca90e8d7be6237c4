#include "core/history/event_thread_table.hpp"

#include "core/base/errors.hpp"

namespace weft {

void EventThreadTable::add(RecordFile& file, const Journal& journal) {
    for (const EventNote& event : journal.events) {
        if (raw(event.cpu) >= tallies_.size()) {
            if (event.cpu == CpuId::None)
                continue;
            tallies_.resize(raw(event.cpu) + 1);
        }
        Tally& tally = tallies_[raw(event.cpu)];
        if (tally.thread != event.thread || tally.events == 0) {
            if (!tally.turns)
                tally.turns = &turns_[event.cpu];
            tally.turns->append(file, {tally.events, event.thread});
            tally.thread = event.thread;
        }
        ++tally.events;
    }
}

void EventThreadTable::finish(RecordFile& file) {
    for (auto& [cpu, turns] : turns_)
        turns.flush(file);
    tallies_.clear();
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
