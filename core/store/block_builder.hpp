#pragma once

#include "core/store/block_format.hpp"

#include <absl/container/flat_hash_map.h>

#include <span>

namespace weft {

/// Collects the events of one stream into a block. Between blocks it can turn to another stream of the same trace.
class BlockBuilder {
public:
    /// How far the block had come at some moment.
    struct Extent {
        BlockSummary summary;
        /// The items of each run, in the order of the block.
        std::vector<std::uint32_t> runItems;
        std::size_t orderBytes = 0;
        std::size_t texts = 0;
        std::size_t textBytes = 0;
    };

    explicit BlockBuilder(std::span<const EventType> types, std::size_t blockItems = maxBlockItems);

    /// Starts a block. An item that is older than `notBefore`, or than the item before it, is given that later time:
    /// the order in the stream is what happened, and old tracers' clocks do step back.
    void start(Timestamp notBefore);

    /// Adds an event, and returns a slot per field for the caller to fill before adding the next.
    /// A Text or Json field takes the result of text().
    std::uint64_t* addEvent(Timestamp time, std::uint32_t typeIndex) {
        ++summary_.events;
        return addItem(time, firstEventCode + typeIndex);
    }

    /// `lostEvents` goes with LossBegins, and is 0 where the trace gives no count.
    void addMarker(Timestamp time, Marker marker, std::uint64_t lostEvents = 0);

    std::uint64_t text(std::string_view text);

    bool empty() const { return summary_.items == 0; }
    bool nearlyFull() const { return summary_.items >= blockItems_ * 3 / 4; }
    /// Nothing may be added to a full block.
    bool full() const { return summary_.items >= blockItems_ || texts_.size() >= textBytesPerBlock; }

    /// Ends a block that is not empty.
    EncodedBlock finish(std::optional<std::uint32_t> cpu);

    Extent extent() const;
    /// The block as it was at `extent`, without what has been added since.
    EncodedBlock encode(const Extent& extent, std::optional<std::uint32_t> cpu) const;

private:
    static constexpr std::size_t textBytesPerBlock = 1 << 20;

    struct Run {
        std::uint32_t fields = 0;
        std::uint32_t items = 0;
        std::uint32_t indexInBlock = 0;
        /// Row after row. It keeps its size from block to block.
        std::vector<std::uint64_t> slots;
    };

    std::uint64_t* addItem(Timestamp time, std::uint32_t code);

    std::size_t blockItems_;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> usedCodes_;
    BlockSummary summary_;
    std::string order_;
    std::size_t orderSize_ = 0;
    std::string texts_;
    absl::flat_hash_map<std::string, std::uint32_t> textNumbers_;
};

} // namespace weft
