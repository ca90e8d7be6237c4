#pragma once

#include "core/store/event_store.hpp"
#include "core/store/stored_event.hpp"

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

    const std::vector<StreamPlace>& places() const { return places_; }
    void moveTo(std::vector<StreamPlace> places);

    /// Sets `next` to the next item, which stays valid until the next peek(). False at the end, and while the next item
    /// of some stream has yet to be decoded.
    bool peek(StoredEvent& next) {
        std::uint32_t stream = winners_[1].stream;
        if (stream >= places_.size() || openBlocks_[stream].number != places_[stream].block) {
            if (!openNextBlock())
                return false;
            stream = winners_[1].stream;
        }
        const OpenBlock& open = openBlocks_[stream];
        const Block::Item& item = open.block.items()[places_[stream].item];
        next.time = item.time;
        next.stream = StreamId{stream};
        next.block = &open.block;
        next.run = &open.block.runs()[item.run];
        next.type = store_->stream(next.stream).typeOf(next.run->code);
        next.row = item.row;
        return true;
    }

    /// Passes the item that peek() gave.
    void advance() {
        const std::uint32_t stream = winners_[1].stream;
        const std::vector<Block::Item>& items = openBlocks_[stream].block.items();
        StreamPlace& place = places_[stream];
        if (++place.item < items.size())
            place.notBefore = items[place.item].time;
        else
            place = {place.block + 1, 0, place.notBefore};
        replay(stream);
    }

private:
    static constexpr std::uint32_t noBlock = 0xFFFFFFFF;

    struct OpenBlock {
        std::uint32_t number = noBlock;
        Block block;
    };

    struct Contender {
        Timestamp time = Timestamp::max();
        std::uint32_t stream = 0xFFFFFFFF;
    };

    bool openNextBlock();

    /// Plays the stream's matches again, from its leaf up. The left side wins a tie, which puts streams in order.
    void replay(std::uint32_t stream) {
        std::size_t node = winners_.size() / 2 + stream;
        Contender winner{places_[stream].notBefore, stream};
        for (; node > 1; node /= 2) {
            winners_[node] = winner;
            const Contender& rival = winners_[node ^ 1];
            // Which stream is next is as good as random, so this must not become a branch.
            const bool rivalWins = (rival.time < winner.time) | ((rival.time == winner.time) & (node % 2 == 1));
            winner.stream ^= (winner.stream ^ rival.stream) & (0U - rivalWins);
            winner.time = std::min(winner.time, rival.time);
        }
        winners_[1] = winner;
    }

    const EventStore* store_;
    std::vector<StreamPlace> places_;
    std::vector<OpenBlock> openBlocks_;
    /// A tournament tree: the root is at 1, and the second half holds a leaf per stream.
    std::vector<Contender> winners_;
};

} // namespace weft
