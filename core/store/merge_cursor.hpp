#pragma once

#include "core/store/event_store.hpp"
#include "core/store/stored_event.hpp"

#include <array>

namespace weft {

/// The next item of a stream.
struct StreamPlace {
    using StoredAsBytes = void;

    std::uint32_t block = 0;
    std::uint32_t item = 0;
    /// The item's time, or an earlier one while its block is not open. So a stream that is silent costs nothing.
    Timestamp notBefore = Timestamp::min();
};

/// Reads all streams in the one order of events: by time, then stream, then place in the stream.
class MergeCursor {
public:
    explicit MergeCursor(const EventStore& store);

    std::vector<StreamPlace> places() const;
    void moveTo(std::vector<StreamPlace> places);

    /// The next item, which stays valid until the next peek(). Null at the end, and while the next item of some stream
    /// has yet to be decoded.
    const StoredEvent* peek() { return taken_ < merged_ || mergeBatch() ? &batch_[taken_] : nullptr; }

    /// Passes the item that peek() gave.
    void advance() { ++taken_; }

private:
    static constexpr std::uint32_t noBlock = 0xFFFFFFFF;

    struct OpenBlock {
        std::uint32_t number = noBlock;
        Block block;
    };

    /// A stream's next time since `base_`, and below that the stream, so that one comparison orders two streams.
    using Contender = std::uint64_t;

    bool mergeBatch();
    /// Makes sure that the winning stream's block is open.
    bool openNextBlock();
    void replay(std::uint32_t stream, Timestamp time);
    Contender contenderOf(std::uint32_t stream, Timestamp time) const;
    std::uint32_t winner() const { return static_cast<std::uint32_t>(winners_[1] & ((1U << streamBits_) - 1)); }
    /// The winner's time lies too far past `base_` to be told from other such times.
    bool winnerIsFar() const { return winners_[1] >> streamBits_ == farthest(); }
    std::uint64_t farthest() const { return ~std::uint64_t{0} >> streamBits_; }
    /// Counts from the earliest of the streams' next times.
    void rebase();

    const EventStore* store_;
    /// Past the batch.
    std::vector<StreamPlace> places_;
    std::vector<OpenBlock> openBlocks_;
    /// A tournament tree: the root is at 1, and the second half holds a leaf per stream.
    std::vector<Contender> winners_;
    unsigned streamBits_;
    Timestamp base_;
    /// Merged in a loop of their own, the items are ready when the state machine recovers from a missed branch.
    std::array<StoredEvent, 128> batch_;
    std::size_t merged_ = 0;
    std::size_t taken_ = 0;
};

} // namespace weft
