#pragma once

#include "core/index/index.hpp"

namespace weft {

/// The trace cut at its checkpoints' times, into parts that take a few milliseconds each. Events of one time stay
/// together. A growing index changes only the last stretch, and those that end with its latest event.
class Stretches {
public:
    explicit Stretches(const Index& index) : index_(&index) {}

    std::size_t size() const { return checkpoints().size() + 1; }

    std::size_t holding(Timestamp time) const {
        return static_cast<std::size_t>(
            std::ranges::lower_bound(checkpoints(), time, {}, &CheckpointTable::Entry::time) - checkpoints().begin());
    }

    /// The part of a stretch that lies within `range`. It ends before it begins if there is none.
    TimeRange rangeOf(std::size_t stretch, TimeRange range = {Timestamp::min(), Timestamp::max()}) const {
        if (stretch > 0)
            range.begin = std::max(range.begin, checkpoints()[stretch - 1].time + Duration(1));
        if (stretch < checkpoints().size())
            range.end = std::min(range.end, checkpoints()[stretch].time);
        return range;
    }

private:
    const std::vector<CheckpointTable::Entry>& checkpoints() const { return index_->checkpoints.entries(); }

    const Index* index_;
};

/// Takes a job through the stretches of a range, from step to step.
class StretchWalk {
public:
    explicit StretchWalk(TimeRange range = {Timestamp::min(), Timestamp::max()}) : range_(range) {}

    /// Calls `visit(range)` for the next stretch, and tells whether more follow. If that throws, it stays the next.
    template <class Visit>
    bool advance(const Index& index, Visit visit) {
        const Stretches stretches(index);
        const std::size_t first = stretches.holding(range_.begin);
        const std::size_t count = std::max(stretches.holding(range_.end), first) - first + 1;
        visit(stretches.rangeOf(first + done_, range_));
        progress_ = static_cast<double>(++done_) / static_cast<double>(count);
        return done_ < count;
    }

    /// From 0 to 1.
    double progress() const { return progress_; }

private:
    TimeRange range_;
    std::size_t done_ = 0;
    double progress_ = 0;
};

} // namespace weft
