#pragma once

#include "core/store/bytes.hpp"

namespace weft {

/// Integers stored as their distance from the smallest, in as few whole bytes as the largest needs.
/// Any row is one load away, and a column that never changes takes no room.
class Column {
public:
    /// Packs `rows` values that lie `stride` apart.
    static void append(std::string& out, const std::uint64_t* values, std::size_t rows, std::size_t stride);

    /// Refers to the reader's bytes, which must come from readCompressed().
    Column(ByteReader& reader, std::size_t rows);

    std::uint64_t operator[](std::size_t row) const {
        std::uint64_t word = 0;
        std::memcpy(&word, data_ + row * width_, sizeof word);
        return base_ + (word & mask_);
    }

private:
    std::uint64_t base_;
    std::size_t width_;
    std::uint64_t mask_;
    const char* data_;
};

} // namespace weft
