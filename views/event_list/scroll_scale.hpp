#pragma once

#include <algorithm>
#include <cstdint>

namespace weft {

/// Maps 64-bit row numbers to the `int` values of a scroll bar. Both ends map exactly.
struct ScrollScale {
    static constexpr std::uint64_t mostValues = 1U << 30U;

    std::uint64_t lastRow = 0;

    constexpr std::uint64_t rowsPerValue() const { return lastRow / mostValues + 1; }
    constexpr int valueOf(std::uint64_t row) const {
        return static_cast<int>(row / rowsPerValue() + (row % rowsPerValue() != 0 ? 1 : 0));
    }
    constexpr std::uint64_t rowOf(int value) const {
        return std::min(lastRow, static_cast<std::uint64_t>(value) * rowsPerValue());
    }
};

} // namespace weft
