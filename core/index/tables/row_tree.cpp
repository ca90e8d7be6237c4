#include "core/index/tables/row_tree.hpp"

#include "core/store/bytes.hpp"
#include "core/store/stored_time.hpp"

#include <algorithm>
#include <utility>

// A leaf: the number of distinct values and each of them, then per interval one varint that holds its length above
// the number of its value. A node: per child its length, place, dominant value, count, time per state and layout.

namespace weft {

namespace {

constexpr int stateBits = 5;
static_assert(rowStateCount <= 1 << stateBits);

std::uint64_t pack(RowValue value) {
    return std::uint64_t{value.label} << stateBits | raw(value.state);
}

RowValue unpack(std::uint64_t bits) {
    const std::uint64_t state = bits & ((1 << stateBits) - 1);
    if (state >= rowStateCount)
        throw IndexDamaged();
    return {idAt<RowState>(state), static_cast<std::uint32_t>(bits >> stateBits)};
}

/// Lengths from here on do not fit above the value's number, and follow in a varint of their own.
constexpr std::uint64_t longLength = std::uint64_t{1} << 57;

/// An extent takes two varints.
constexpr std::size_t longestLayout = (2 * rowStateCount + 4) * maxVarintSize;

/// For parts that come in the order of their begins. Call it before the state is added to the summary.
void extend(RowLayout& layout, const RowSummary& summary, RowState state, TimeRange part) {
    TimeRange& extent = layout.extents[raw(state)];
    const bool isNew = (summary.states >> raw(state) & 1) == 0;
    extent = isNew ? part : TimeRange{extent.begin, std::max(extent.end, part.end)};
}

} // namespace

void RowSummary::setLayout(const RowLayout& layout) {
    std::array<char, longestLayout> buffer;
    char* out = buffer.data();
    const auto put = [&](TimeRange extent) {
        out = putVarint(out, (extent.begin - range.begin).count());
        out = putVarint(out, (range.end - extent.end).count());
    };
    forEachState([&](RowState state, Duration) { put(layout.extents[raw(state)]); });
    if (hasDominant()) {
        put(layout.dominant);
        out = putVarint(out, layout.firstLabel);
        out = putVarint(out, layout.lastLabel);
    }
    packedLayout.assign(buffer.data(), out);
}

RowLayout RowSummary::layout() const {
    RowLayout layout;
    ByteReader reader(packedLayout);
    const auto take = [&] {
        return TimeRange{wrappingSum(range.begin, reader.varint()), wrappingSum(range.end, 0 - reader.varint())};
    };
    forEachState([&](RowState state, Duration) { layout.extents[raw(state)] = take(); });
    if (hasDominant()) {
        layout.dominant = take();
        layout.firstLabel = static_cast<std::uint32_t>(reader.varint());
        layout.lastLabel = static_cast<std::uint32_t>(reader.varint());
    }
    return layout;
}

void RowNode::append(const RowSummary& child) {
    if (children++ == 0)
        begin = child.range.begin;
    std::array<char, (rowStateCount + 7) * maxVarintSize> buffer;
    char* out = putVarint(buffer.data(), child.range.length().count());
    out = putVarint(out, raw(child.ref) - raw(std::exchange(lastRef, child.ref)));
    out = putVarint(out, pack(child.dominant));
    out = putVarint(out, child.dominantTime.count());
    out = putVarint(out, child.intervals);
    out = putVarint(out, child.states);
    child.forEachState([&](RowState, Duration time) { out = putVarint(out, time.count()); });
    out = putVarint(out, child.packedLayout.size());
    bytes.append(buffer.data(), out).append(child.packedLayout);
}

const RowSummary* RowNodeReader::next() {
    if (rest_.empty())
        return nullptr;
    ByteReader reader(rest_);
    child_.range = {child_.range.end, wrappingSum(child_.range.end, reader.varint())};
    child_.ref = RecordRef{raw(child_.ref) + reader.varint()};
    child_.dominant = unpack(reader.varint());
    child_.dominantTime = Duration(reader.varint());
    child_.intervals = reader.varint();
    child_.states = reader.atMost((1U << rowStateCount) - 1);
    for (std::uint32_t rest = child_.states; rest != 0; rest &= rest - 1)
        child_.times[std::countr_zero(rest)] = Duration(reader.varint());
    const std::size_t layoutSize = reader.atMost(longestLayout);
    if (layoutSize > reader.remaining())
        throw IndexDamaged();
    rest_.remove_prefix(rest_.size() - reader.remaining());
    child_.packedLayout = rest_.substr(0, layoutSize);
    rest_.remove_prefix(layoutSize);
    return &child_;
}

RowSummary writeLeaf(RecordFile& file, std::span<const Interval> intervals, Timestamp end) {
    std::array<std::uint64_t, intervalsPerLeaf> values;
    std::array<Duration, intervalsPerLeaf> valueTimes;
    std::array<TimeRange, intervalsPerLeaf> valueExtents;
    std::array<std::uint8_t, intervalsPerLeaf> numbers;
    std::size_t valueCount = 0;
    const auto lengthOf = [&](std::size_t index) {
        return (index + 1 < intervals.size() ? intervals[index + 1].begin : end) - intervals[index].begin;
    };
    // An open hash table of the values' numbers, plus one. A search through `values` would be mispredicted.
    std::array<std::uint8_t, 256> numberByHash{};
    for (std::size_t index = 0; index < intervals.size(); ++index) {
        const std::uint64_t value = pack(intervals[index].value);
        auto hash = static_cast<std::uint8_t>(value * 0x9E3779B97F4A7C15 >> 56);
        while (numberByHash[hash] != 0 && values[numberByHash[hash] - 1] != value)
            ++hash;
        if (numberByHash[hash] == 0) {
            values[valueCount] = value;
            valueTimes[valueCount] = {};
            valueExtents[valueCount].begin = intervals[index].begin;
            numberByHash[hash] = static_cast<std::uint8_t>(++valueCount);
        }
        numbers[index] = numberByHash[hash] - 1;
        valueTimes[numbers[index]] += lengthOf(index);
        valueExtents[numbers[index]].end = intervals[index].begin + lengthOf(index);
    }

    RowSummary summary;
    summary.range = {intervals.front().begin, end};
    summary.intervals = intervals.size();
    RowLayout layout;
    Timestamp lastLabelled = Timestamp::min();
    std::array<char, (3 * intervalsPerLeaf + 1) * maxVarintSize> buffer;
    char* out = putVarint(buffer.data(), valueCount);
    for (std::size_t number = 0; number < valueCount; ++number) {
        out = putVarint(out, values[number]);
        const RowValue value = unpack(values[number]);
        extend(layout, summary, value.state, valueExtents[number]);
        summary.addTime(value.state, valueTimes[number]);
        if (!labelColours(value.state))
            continue;
        if (!summary.hasDominant())
            layout.firstLabel = value.label;
        if (valueExtents[number].end > lastLabelled) {
            lastLabelled = valueExtents[number].end;
            layout.lastLabel = value.label;
        }
        if (valueTimes[number] > summary.dominantTime) {
            summary.dominant = value;
            summary.dominantTime = valueTimes[number];
            layout.dominant = valueExtents[number];
        }
    }
    summary.setLayout(layout);
    const auto numberBits = std::bit_width(valueCount - 1);
    for (std::size_t index = 0; index < intervals.size(); ++index) {
        const auto length = static_cast<std::uint64_t>(lengthOf(index).count());
        out = putVarint(out, std::min(length, longLength) << numberBits | numbers[index]);
        if (length >= longLength)
            out = putVarint(out, length);
    }
    summary.ref = file.append({buffer.data(), out});
    return summary;
}

std::span<const Interval> readLeaf(const RecordFile& file, const RowSummary& leaf,
                                   std::array<Interval, intervalsPerLeaf>& buffer) {
    ByteReader reader(file.read(leaf.ref));
    std::array<RowValue, intervalsPerLeaf> values;
    const std::size_t valueCount = reader.atMost(intervalsPerLeaf);
    if (valueCount == 0 || leaf.intervals > intervalsPerLeaf)
        throw IndexDamaged();
    for (std::size_t number = 0; number < valueCount; ++number)
        values[number] = unpack(reader.varint());
    const auto numberBits = std::bit_width(valueCount - 1);
    Timestamp time = leaf.range.begin;
    for (std::size_t index = 0; index < leaf.intervals; ++index) {
        const std::uint64_t bits = reader.varint();
        buffer[index] = {time, values[bits & ((1U << numberBits) - 1)]};
        time = wrappingSum(time, bits >> numberBits == longLength ? reader.varint() : bits >> numberBits);
    }
    return {buffer.data(), leaf.intervals};
}

RowSummary writeNode(RecordFile& file, const RowNode& node) {
    RowSummary summary;
    summary.range.begin = node.begin;
    RowLayout layout;
    for (RowNodeReader reader(node.bytes, node.begin); const RowSummary* child = reader.next();) {
        summary.range.end = child->range.end;
        summary.intervals += child->intervals;
        const RowLayout part = child->layout();
        child->forEachState([&](RowState state, Duration time) {
            extend(layout, summary, state, part.extents[raw(state)]);
            summary.addTime(state, time);
        });
        if (!child->hasDominant())
            continue;
        if (!summary.hasDominant())
            layout.firstLabel = part.firstLabel;
        layout.lastLabel = part.lastLabel;
        if (child->dominant == summary.dominant) {
            summary.dominantTime += child->dominantTime;
            layout.dominant.end = part.dominant.end;
        } else if (child->dominantTime > summary.dominantTime) {
            summary.dominant = child->dominant;
            summary.dominantTime = child->dominantTime;
            layout.dominant = part.dominant;
        }
    }
    summary.setLayout(layout);
    summary.ref = file.append(node.bytes);
    return summary;
}

void RowTree::compact(RecordFile& file) {
    while (tail.size() > 1)
        store(file, std::min(tail.size() - 1, intervalsPerLeaf));
    for (std::size_t level = 0; level + 1 < nodes.size(); ++level)
        if (nodes[level].children > 0)
            addChild(file, level + 1, writeNode(file, std::exchange(nodes[level], {})));
}

void RowTree::store(RecordFile& file, std::size_t count) {
    addChild(file, 0, writeLeaf(file, {tail.data(), count}, tail[count].begin));
    tail.erase(tail.begin(), tail.begin() + static_cast<std::ptrdiff_t>(count));
}

void RowTree::addChild(RecordFile& file, std::size_t level, RowSummary child) {
    for (;; ++level) {
        if (level == nodes.size())
            nodes.emplace_back();
        RowNode& node = nodes[level];
        node.append(child);
        if (node.children < childrenPerNode)
            return;
        child = writeNode(file, node);
        node = {};
    }
}

} // namespace weft
