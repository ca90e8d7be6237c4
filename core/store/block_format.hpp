#pragma once

#include "core/base/time.hpp"
#include "core/store/schema.hpp"

#include <cstdint>

// A block holds consecutive items (events and markers) of one stream. All counts are varints.
//
//   contents   the number of runs, then each run's code and number of items. A run is all items of one type.
//   values     compressed: each run's columns, one per field; then the number of texts, and each after its size
//   order      compressed: each item's run and the time since the item before

namespace weft {

constexpr std::size_t maxBlockItems = 4096;

/// A run's code is a Marker, or this plus the index of an event type in its trace.
constexpr std::uint32_t firstEventCode = static_cast<std::uint32_t>(Marker::LossEnds) + 1;

/// What can be known of a block without opening it.
struct BlockSummary {
    using StoredAsBytes = void;

    /// From the first item to the last.
    TimeRange range;
    std::uint32_t items = 0;
    std::uint32_t events = 0;
    /// Those that the tracer counted.
    std::uint64_t lostEvents = 0;
    /// The kernel's number of the CPU that all its events happened on, or -1.
    std::int64_t cpu = -1;
};

struct EncodedBlock {
    BlockSummary summary;
    std::string bytes;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(summary, bytes);
    }
};

} // namespace weft
