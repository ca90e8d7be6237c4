#pragma once

#include "core/base/time.hpp"
#include "core/state/row.hpp"
#include "core/store/record_file.hpp"

#include <array>
#include <bit>
#include <span>

// A row's intervals lie in leaves, under a tree of summaries, so that a wide view never reads them.

namespace weft {

constexpr std::size_t intervalsPerLeaf = 64;
constexpr std::size_t childrenPerNode = 16;

struct RowValue {
    RowState state = RowState::Absent;
    std::uint32_t label = 0;

    bool operator==(const RowValue&) const = default;
};

/// Whether a stretch takes its colour from its label.
constexpr bool labelColours(RowState state) {
    return state == RowState::Busy || state == RowState::Call || state == RowState::Level;
}

/// It lasts until the next one begins.
struct Interval {
    using StoredAsBytes = void;

    Timestamp begin;
    RowValue value;
};

/// Where within a summary its states lie. It tells on which side of a pixel's edge each of them occurs.
struct RowLayout {
    /// For each state that occurs, from its first begin to its last end.
    std::array<TimeRange, rowStateCount> extents;
    // These are valid if there is a dominant value.
    /// It begins and ends with that value.
    TimeRange dominant;
    /// Of the first and the last labelled value.
    std::uint32_t firstLabel = 0;
    std::uint32_t lastLabel = 0;
};

/// A leaf or a node, as its parent knows it.
struct RowSummary {
    TimeRange range;
    RecordRef ref = RecordRef::None;
    /// The labelled value that takes the most time, and that time. Above the leaves it is the best child's.
    RowValue dominant;
    Duration dominantTime{};
    std::uint64_t intervals = 0;
    /// A bit per RowState that occurs. `times` is only valid for those.
    std::uint32_t states = 0;
    std::array<Duration, rowStateCount> times;
    /// Few readers need the layout, so it stays in its stored form.
    std::string packedLayout;

    bool hasDominant() const { return dominantTime > Duration::zero(); }
    RowLayout layout() const;
    /// After all else is set.
    void setLayout(const RowLayout& layout);

    void addTime(RowState state, Duration time) {
        const std::uint32_t bit = 1U << raw(state);
        times[raw(state)] = states & bit ? times[raw(state)] + time : time;
        states |= bit;
    }

    template <class Visit>
    void forEachState(Visit visit) const {
        for (std::uint32_t rest = states; rest != 0; rest &= rest - 1) {
            const auto state = static_cast<std::size_t>(std::countr_zero(rest));
            visit(idAt<RowState>(state), times[state]);
        }
    }
};

/// Consecutive summaries in their stored form.
struct RowNode {
    std::string bytes;
    std::uint32_t children = 0;
    Timestamp begin;
    RecordRef lastRef = RecordRef::None;

    void append(const RowSummary& child);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(bytes, children, begin, lastRef);
    }
};

/// The top node of a compact tree. At level 0 its children are leaves.
struct RowRoot {
    std::string_view bytes;
    Timestamp begin;
    std::size_t level = 0;
};

/// Reads the children of a node one by one.
class RowNodeReader {
public:
    RowNodeReader(std::string_view bytes, Timestamp begin) : rest_(bytes) { child_.range.end = begin; }

    /// Null after the last.
    const RowSummary* next();

private:
    std::string_view rest_;
    RowSummary child_;
};

/// Writes the intervals, the last of which lasts until `end`, as a leaf.
RowSummary writeLeaf(RecordFile& file, std::span<const Interval> intervals, Timestamp end);
RowSummary writeNode(RecordFile& file, const RowNode& node);

/// Returns the part of `buffer` that it has filled.
std::span<const Interval> readLeaf(const RecordFile& file, const RowSummary& leaf,
                                   std::array<Interval, intervalsPerLeaf>& buffer);

/// The right edge of a row's tree, which is all that is kept in memory.
struct RowTree {
    /// Unfinished nodes. The children of the first are leaves, and each further one is a level higher and earlier.
    std::vector<RowNode> nodes;
    /// Not in a leaf yet. The last is open.
    std::vector<Interval> tail;

    /// `time` is not before that of the last change. A value that lasted no time leaves no trace.
    void change(RecordFile& file, Timestamp time, RowValue value) {
        if (!tail.empty() && tail.back().begin >= time) {
            time = tail.back().begin;
            tail.pop_back();
        }
        if (tail.empty() ? nodes.empty() && value.state == RowState::Absent : tail.back().value == value)
            return;
        Interval& opened = tail.emplace_back();
        opened.begin = time;
        opened.value.state = value.state;
        opened.value.label = value.label;
        // One closed interval stays, so that the next change can still turn out to continue it.
        if (tail.size() == intervalsPerLeaf + 2)
            store(file, intervalsPerLeaf);
    }

    /// Moves all to the file but the open interval and the top node.
    void compact(RecordFile& file);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(nodes, tail);
    }

private:
    /// Moves the first `count` intervals of the tail to the file.
    void store(RecordFile& file, std::size_t count);
    void addChild(RecordFile& file, std::size_t level, RowSummary child);
};

} // namespace weft
