#pragma once

#include "core/base/time.hpp"

#include <cstdint>

namespace weft {

/// Adds a distance that was read from the index. Whatever its bits, the sum wraps and does not overflow.
constexpr Timestamp wrappingSum(Timestamp time, std::uint64_t distance) {
    return timestampFromNs(static_cast<std::int64_t>(static_cast<std::uint64_t>(toNs(time)) + distance));
}

} // namespace weft
