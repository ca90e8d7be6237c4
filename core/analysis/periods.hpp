#pragma once

#include "core/index/tables/sum_table.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

struct Event;

/// The periods that a range of time touches, numbered from 0. Those inside it are read from the sum table, and only
/// the two at its edges are replayed. Together their sums are exactly those of the range.
class Periods {
public:
    Periods(const Index& index, TimeRange range);

    /// The part of the range that lies within the trace; of no length if there is none.
    TimeRange range() const { return range_; }
    std::size_t size() const { return count_; }

    PeriodSums read(const Chunk& chunk, std::size_t period, PeriodPart part);
    /// Hands `take` the journals of the period's events within the range.
    void replay(const Chunk& chunk, std::size_t period, const std::function<void(const Journal&)>& take) const;
    /// Hands `take` those events themselves, each with the state before it.
    void replayEvents(const Chunk& chunk, std::size_t period, const std::function<void(const Event&)>& take) const;

private:
    Position endOf(const Index& index, std::size_t period) const;
    void seek(const Chunk& chunk, std::size_t period) const;
    PeriodSums sumEdge(const Chunk& chunk, std::size_t period) const;

    TimeRange range_;
    /// In the sum table.
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    bool fromStart_ = false;
    std::optional<PeriodSums> firstEdge_;
    std::optional<PeriodSums> lastEdge_;
};

} // namespace weft
