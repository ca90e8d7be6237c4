#pragma once

#include <cstdint>
#include <cstring>

namespace weft {

/// An integer of 1 to 8 bytes. A signed one is extended to 64 bits.
inline std::uint64_t loadInteger(const char* bytes, std::size_t size, bool bigEndian, bool isSigned = false) {
    std::uint64_t value = 0;
    // Copies of a constant size are single loads.
    if (size == 4)
        std::memcpy(&value, bytes, 4);
    else if (size == 8)
        std::memcpy(&value, bytes, 8);
    else
        for (std::size_t index = 0; index < size; ++index)
            value |= std::uint64_t{static_cast<unsigned char>(bytes[index])} << 8 * index;
    const std::size_t unused = 64 - 8 * size;
    value = bigEndian ? __builtin_bswap64(value) : value << unused;
    return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> unused) : value >> unused;
}

} // namespace weft
