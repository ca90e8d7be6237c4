#pragma once

#include "core/history/row_tree.hpp"

namespace weft {

/// What a row shows from `range.begin` until `range.end`.
struct Stretch {
    TimeRange range;
    RowValue value;
};

using StateTimes = std::array<Duration, rowStateCount>;

/// Questions to one row. It is valid until the index grows.
class RowReader {
public:
    /// `tree` is null for a row that has nothing. Its last interval lasts until `end`.
    RowReader(const RecordFile& file, const RowTree* tree, Timestamp end) : file_(&file), tree_(tree), end_(end) {}

    /// Goes through what touches `range`, in time order. `visitor.takes(summary)` is asked before each leaf or node,
    /// and if it answers false that part is opened. `visitor.visit(stretch)` gets the intervals, uncut.
    template <class Visitor>
    void walk(TimeRange range, Visitor& visitor) const {
        if (!tree_)
            return;
        for (std::size_t level = tree_->nodes.size(); level-- > 0;)
            walkNode(tree_->nodes[level].bytes, tree_->nodes[level].begin, level, range, visitor);
        if (!tree_->tail.empty())
            walkIntervals(tree_->tail, std::max(end_, tree_->tail.back().begin), true, range, visitor);
    }

    /// Calls `visit(stretch)` for every interval that touches `range`.
    template <class Visit>
    void forEach(TimeRange range, Visit visit) const {
        struct {
            Visit& visit;
            static bool takes(const RowSummary&) { return false; }
        } visitor{visit};
        walk(range, visitor);
    }

    /// Empty before the row's first interval and after the end.
    std::optional<Stretch> at(Timestamp time) const;
    /// The first that begins after `time`, and the last that begins before it, whose state is among the bits of
    /// `states`.
    std::optional<Stretch> after(Timestamp time, std::uint32_t states) const;
    std::optional<Stretch> before(Timestamp time, std::uint32_t states) const;
    /// Exact, and in logarithmic time.
    StateTimes timesIn(TimeRange range) const;

private:
    template <class Visitor>
    void walkNode(std::string_view bytes, Timestamp begin, std::size_t level, TimeRange range, Visitor& visitor) const {
        for (RowNodeReader reader(bytes, begin); const RowSummary* child = reader.next();) {
            if (child->range.begin > range.end)
                return;
            if (child->range.end <= range.begin || visitor.takes(*child))
                continue;
            if (level > 0) {
                walkNode(file_->read(child->ref), child->range.begin, level - 1, range, visitor);
            } else {
                std::array<Interval, intervalsPerLeaf> buffer;
                walkIntervals(readLeaf(*file_, *child, buffer), child->range.end, false, range, visitor);
            }
        }
    }

    template <class Visitor>
    static void walkIntervals(std::span<const Interval> intervals, Timestamp end, bool endIncluded, TimeRange range,
                              Visitor& visitor) {
        for (std::size_t index = 0; index < intervals.size() && intervals[index].begin <= range.end; ++index) {
            const bool isLast = index + 1 == intervals.size();
            const Timestamp until = isLast ? end : intervals[index + 1].begin;
            if (until > range.begin || (isLast && endIncluded && until == range.begin))
                visitor.visit(Stretch{{intervals[index].begin, until}, intervals[index].value});
        }
    }

    const RecordFile* file_;
    const RowTree* tree_;
    Timestamp end_;
};

constexpr std::uint32_t stateBit(RowState state) {
    return 1U << raw(state);
}

} // namespace weft
