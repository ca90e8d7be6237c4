#include "core/store/merge_cursor.hpp"

namespace weft {

MergeCursor::MergeCursor(const EventStore& store)
    : store_(&store), openBlocks_(store.streams().size()), winners_(2 * std::bit_ceil(store.streams().size())) {
    moveTo(std::vector<StreamPlace>(store.streams().size()));
}

void MergeCursor::moveTo(std::vector<StreamPlace> places) {
    if (places.size() != openBlocks_.size())
        throw IndexDamaged();
    places_ = std::move(places);
    for (std::uint32_t stream = 0; stream < places_.size(); ++stream) {
        openBlocks_[stream].number = noBlock;
        replay(stream);
    }
}

bool MergeCursor::openNextBlock() {
    while (winners_[1].time != Timestamp::max()) {
        const std::uint32_t number = winners_[1].stream;
        StreamPlace& place = places_[number];
        OpenBlock& open = openBlocks_[number];
        if (open.number == place.block)
            return true;

        const EventStore::Stream& stream = store_->stream(StreamId{number});
        if (place.block >= stream.stored->blocks.size()) {
            if (!stream.stored->ended)
                return false;
            place.notBefore = Timestamp::max();
            open = {};
        } else if (const StoredBlock& block = stream.stored->blocks[place.block];
                   place.notBefore < block.summary.range.begin) {
            place.notBefore = block.summary.range.begin;
        } else {
            open.number = noBlock;
            open.block.open(*stream.trace, block);
            if (place.item >= open.block.items().size())
                throw IndexDamaged();
            open.number = place.block;
        }
        replay(number);
    }
    return false;
}

} // namespace weft
