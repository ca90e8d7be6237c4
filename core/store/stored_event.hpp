#pragma once

#include "core/base/ids.hpp"
#include "core/store/block.hpp"

namespace weft {

/// An event or marker inside an opened block, valid until that Block object opens another.
struct StoredEvent {
    Timestamp time;
    StreamId stream{};
    /// Means nothing for a marker.
    TypeId type{};
    const Block* block = nullptr;
    const Block::Run* run = nullptr;
    std::uint32_t row = 0;

    bool isMarker() const { return run->code < firstEventCode; }
    Marker marker() const { return static_cast<Marker>(run->code); }

    // `field` is an index into the type's fields, and the caller knows its kind.
    std::uint64_t bits(std::size_t field) const { return run->columns[field][row]; }
    std::int64_t integer(std::size_t field) const { return static_cast<std::int64_t>(bits(field)); }
    double real(std::size_t field) const { return std::bit_cast<double>(bits(field)); }
    std::string_view text(std::size_t field) const { return block->text(bits(field)); }
};

} // namespace weft
