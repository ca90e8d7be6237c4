#pragma once

#include "core/index/tables/row_tree.hpp"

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
    /// The last interval lasts until `end`.
    RowReader(const RecordFile& file, const RowTree& tree, Timestamp end)
        : file_(&file), nodes_(tree.nodes), tail_(tree.tail), end_(end) {}
    RowReader(const RecordFile& file, RowRoot root, std::span<const Interval> tail, Timestamp end)
        : file_(&file), root_(root), tail_(tail), end_(end) {}

    bool isEmpty() const { return tail_.empty(); }

    /// Goes through what touches `range`, in time order. `visitor.takes(summary)` is asked before each leaf or node,
    /// and if it answers false that part is opened. `visitor.visit(stretch)` gets the intervals, uncut.
    template <class Visitor>
    void walk(TimeRange range, Visitor& visitor) const {
        if (isEmpty())
            return;
        walkNode(root_.bytes, root_.begin, root_.level, range, visitor);
        for (std::size_t level = nodes_.size(); level-- > 0;)
            walkNode(nodes_[level].bytes, nodes_[level].begin, level, range, visitor);
        walkIntervals(tail_, std::max(end_, tail_.back().begin), true, range, visitor);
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
    RowRoot root_;
    std::span<const RowNode> nodes_;
    std::span<const Interval> tail_;
    Timestamp end_;
};

constexpr std::uint32_t stateBit(RowState state) {
    return 1U << raw(state);
}

} // namespace weft
