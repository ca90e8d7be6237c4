#pragma once

#include "core/base/errors.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// The compact encodings of the index. Byte strings are std::string and std::string_view throughout.

namespace weft {

static_assert(std::endian::native == std::endian::little, "packed columns are read with little-endian loads");

// A varint holds seven bits a byte. The zeros at the low end of its first byte count the bytes that follow, so that
// neither writing nor reading it takes a branch per byte.

/// Also the room that putVarint() needs for any value.
constexpr std::size_t maxVarintSize = 9;

inline char* putVarint(char* out, std::uint64_t value) {
    if (value >> 56 != 0) {
        *out = 0;
        std::memcpy(out + 1, &value, sizeof value);
        return out + maxVarintSize;
    }
    const auto following = static_cast<unsigned>(std::bit_width(value | 1) - 1) / 7;
    const std::uint64_t word = (2 * value + 1) << following;
    std::memcpy(out, &word, sizeof word);
    return out + following + 1;
}

inline void appendVarint(std::string& out, std::uint64_t value) {
    char buffer[maxVarintSize];
    out.append(buffer, putVarint(buffer, value));
}

/// Maps small negative numbers to small varints.
constexpr std::uint64_t zigzag(std::int64_t value) {
    return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

constexpr std::int64_t unzigzag(std::uint64_t value) {
    return static_cast<std::int64_t>((value >> 1) ^ (0 - (value & 1)));
}

/// Reads from the front of a byte string, and throws IndexDamaged rather than pass its end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    std::uint64_t varint() {
        std::uint64_t word = 0;
        if (remaining() >= sizeof word)
            std::memcpy(&word, next_, sizeof word);
        else
            std::copy(next_, end_, reinterpret_cast<char*>(&word));
        if (word & 1) {
            ++next_;
            return (word & 0xFF) >> 1;
        }
        if ((word & 0xFF) == 0) {
            std::memcpy(&word, take(maxVarintSize).data() + 1, sizeof word);
            return word;
        }
        const int size = std::countr_zero(word) + 1;
        take(static_cast<std::size_t>(size));
        return word << (64 - 8 * size) >> (64 - 7 * size);
    }

    /// A varint that counts or indexes something, and so cannot exceed `limit`.
    std::uint32_t atMost(std::size_t limit) {
        const std::uint64_t value = varint();
        if (value > limit)
            throw IndexDamaged();
        return static_cast<std::uint32_t>(value);
    }

    std::string_view take(std::size_t size) {
        if (size > remaining())
            throw IndexDamaged();
        next_ += size;
        return {next_ - size, size};
    }

    /// Bytes that follow their size.
    std::string_view sized() { return take(varint()); }

    std::size_t remaining() const { return static_cast<std::size_t>(end_ - next_); }

private:
    const char* next_;
    const char* end_;
};

/// Appends `bytes` compressed, in the form that readCompressed() takes.
void appendCompressed(std::string& out, std::string_view bytes);

/// Decompresses into `buffer` and returns the part of it that was filled. Eight more bytes may be read after that.
std::string_view readCompressed(ByteReader& reader, std::string& buffer);

} // namespace weft
