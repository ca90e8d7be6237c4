#include "core/analysis/periods.hpp"

#include "core/analysis/scope.hpp"
#include "core/index/replay.hpp"

namespace weft {

namespace {

/// Adds the time that the running threads have been in their present state by `time`, times `sign`.
void addOpenIntervals(const State& state, Timestamp time, int sign, std::vector<Sum>& sums) {
    for (const Thread& thread : state.threads)
        if (thread.alive && thread.isKnown() && isOnCpu(thread.activity.state))
            sums.push_back({Measure::CpuTime, thread.id, thread.activity.cpu, raw(thread.activity.state),
                            sign * (time - thread.activitySince).count()});
}

} // namespace

Periods::Periods(const Index& index, TimeRange range) : range_(overlap(range, index.range)) {
    if (index.events == 0 || range_.end < range_.begin) {
        range_.begin = range_.end = std::clamp(range.begin, index.range.begin, index.range.end);
        return;
    }
    const auto& checkpoints = index.checkpoints.entries();
    const auto time = &CheckpointTable::Entry::time;
    first_ = std::ranges::lower_bound(checkpoints, range_.begin, {}, time) - checkpoints.begin();
    count_ = std::ranges::upper_bound(checkpoints, range_.end, {}, time) - checkpoints.begin() - first_ + 1;
    fromStart_ = range_.begin == index.range.begin;
}

PeriodSums Periods::read(const Chunk& chunk, std::size_t period, PeriodPart part) {
    if (period + 1 < count_ && (period > 0 || fromStart_))
        return chunk.index().tables.sums.read(*chunk.index().file, first_ + period, part);
    std::optional<PeriodSums>& edge = period == 0 ? firstEdge_ : lastEdge_;
    if (!edge)
        edge = sumEdge(chunk, period);
    return *edge;
}

PeriodSums Periods::sumEdge(const Chunk& chunk, std::size_t period) const {
    // Intervals count where they end, so those across the range's begin count too much, and across its end too little.
    std::vector<Sum> corrections;
    if (period == 0) {
        seek(chunk, period);
        addOpenIntervals(chunk.replay().state(), range_.begin, -1, corrections);
    }
    PeriodAccumulator accumulator;
    replay(chunk, period, [&](const Journal& journal) { accumulator.add(journal); });
    if (period + 1 == count_)
        addOpenIntervals(chunk.replay().state(), range_.end, 1, corrections);
    PeriodSums sums = accumulator.take();
    sums.sums.insert(sums.sums.end(), corrections.begin(), corrections.end());
    return sums;
}

void Periods::seek(const Chunk& chunk, std::size_t period) const {
    if (period > 0)
        chunk.replay().seek(chunk.index().checkpoints.entries().at(first_ + period - 1).position);
    else if (fromStart_)
        chunk.replay().seek(Position{0});
    else
        chunk.replay().seek(range_.begin - Duration(1));
}

Position Periods::endOf(const Index& index, std::size_t period) const {
    return period + 1 < count_ ? index.checkpoints.entries().at(first_ + period).position : Position{index.events};
}

void Periods::replayEvents(const Chunk& chunk, std::size_t period,
                           const std::function<void(const Event&)>& take) const {
    const Position end = endOf(chunk.index(), period);
    seek(chunk, period);
    Replay& replay = chunk.replay();
    for (const Event* event = nullptr; replay.position() < end && (event = replay.next(range_.end)); replay.apply())
        take(*event);
}

void Periods::replay(const Chunk& chunk, std::size_t period, const std::function<void(const Journal&)>& take) const {
    const Position end = endOf(chunk.index(), period);
    seek(chunk, period);
    Replay& replay = chunk.replay();
    Journal journal;
    replay.setJournal(&journal);
    const auto detach = [](Replay* used) { used->setJournal(nullptr); };
    const std::unique_ptr<Replay, decltype(detach)> guard(&replay);
    while (replay.position() < end && replay.next(range_.end)) {
        replay.apply();
        if (journal.events.size() == eventsPerJournal) {
            take(journal);
            journal.clear();
        }
    }
    take(journal);
}

} // namespace weft
