#include "core/store/merge_cursor.hpp"

namespace weft {

MergeCursor::MergeCursor(const EventStore& store)
    : store_(&store), openBlocks_(store.streams().size()), winners_(2 * std::bit_ceil(store.streams().size())),
      streamBits_(std::bit_width(store.streams().size())) {
    moveTo(std::vector<StreamPlace>(store.streams().size()));
}

void MergeCursor::moveTo(std::vector<StreamPlace> places) {
    if (places.size() != openBlocks_.size())
        throw IndexDamaged();
    places_ = std::move(places);
    merged_ = taken_ = 0;
    for (std::uint32_t stream = 0; stream < places_.size(); ++stream) {
        StreamPlace& place = places_[stream];
        if (OpenBlock& open = openBlocks_[stream]; open.number == place.block && place.item < open.block.items().size())
            place.notBefore = open.block.items()[place.item].time;
        else
            open.number = noBlock;
    }
    rebase();
}

MergeCursor::Contender MergeCursor::contenderOf(std::uint32_t stream, Timestamp time) const {
    const std::uint64_t distance = static_cast<std::uint64_t>(toNs(time)) - static_cast<std::uint64_t>(toNs(base_));
    return (time == Timestamp::max() ? farthest() : std::min(distance, farthest())) << streamBits_ | stream;
}

void MergeCursor::rebase() {
    base_ = Timestamp::max();
    for (const StreamPlace& place : places_)
        base_ = std::min(base_, place.notBefore);
    const std::size_t leaves = winners_.size() / 2;
    std::ranges::fill(winners_, ~Contender{0});
    for (std::uint32_t stream = 0; stream < places_.size(); ++stream)
        winners_[leaves + stream] = contenderOf(stream, places_[stream].notBefore);
    for (std::size_t node = leaves - 1; node > 0; --node)
        winners_[node] = std::min(winners_[2 * node], winners_[2 * node + 1]);
}

std::vector<StreamPlace> MergeCursor::places() const {
    std::vector<StreamPlace> places = places_;
    for (std::size_t index = merged_; index-- > taken_;) {
        const StoredEvent& unread = batch_[index];
        StreamPlace& place = places[raw(unread.stream)];
        if (place.item == 0)
            place = {place.block - 1, unread.block->summary().items};
        --place.item;
        place.notBefore = unread.time;
    }
    return places;
}

/// Plays the stream's matches again, from its leaf up.
inline void MergeCursor::replay(std::uint32_t stream, Timestamp time) {
    Contender* winners = winners_.data();
    Contender best = contenderOf(stream, time);
    for (std::size_t node = winners_.size() / 2 + stream;; node /= 2) {
        winners[node] = best;
        if (node == 1)
            return;
        best = std::min(best, winners[node ^ 1]);
    }
}

bool MergeCursor::mergeBatch() {
    merged_ = taken_ = 0;
    if (!openNextBlock())
        return false;
    // It ends where another block would have to be opened, which would take the batch's own away.
    std::size_t count = 0;
    while (count < batch_.size() && !winnerIsFar()) {
        const std::uint32_t stream = winner();
        if (openBlocks_[stream].number != places_[stream].block)
            break;
        StreamPlace& place = places_[stream];
        const Block& block = openBlocks_[stream].block;
        const Block::Item* item = &block.items()[place.item];
        StoredEvent& next = batch_[count++];
        next.time = item->time;
        next.stream = StreamId{stream};
        next.block = &block;
        next.run = &block.runs()[item->run];
        next.type = store_->stream(next.stream).typeOf(next.run->code);
        next.row = item->row;
        const bool isLast = ++place.item == block.items().size();
        if (isLast)
            place = {place.block + 1, 0};
        replay(stream, place.notBefore = isLast ? item->time : item[1].time);
    }
    merged_ = count;
    return true;
}

bool MergeCursor::openNextBlock() {
    while (true) {
        if (winnerIsFar())
            rebase();
        if (winnerIsFar())
            return false;
        const std::uint32_t number = winner();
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
        replay(number, place.notBefore);
    }
}

} // namespace weft
