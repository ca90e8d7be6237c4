#include "core/decoder/drops.hpp"

#include <algorithm>
#include <utility>

namespace weft {

Drops::Drops(std::uint64_t count, std::optional<Sizes> sizes, std::optional<Timestamp> before, Timestamp begin,
             StreamWriter& writer)
    : unmarked_(count), sizes_(sizes), last_(begin) {
    if (before && *before < begin) {
        writer.addLoss(*before, begin, std::exchange(unmarked_, 0));
    } else if (canFollow(0)) {
        return;
    } else if (before) {
        coversPacket_ = true;
        writer.addMarker(begin, Marker::LossBegins, std::exchange(unmarked_, 0));
    } else if (count > 0) {
        // A first packet also counts the drops from before it.
        writer.addLoss(begin, begin, std::exchange(unmarked_, 0));
    }
}

bool Drops::canFollow(std::uint64_t laterBytes) const {
    return !coversPacket_ && (sizes_ ? sizes_->room + laterBytes < sizes_->largestEvent : laterBytes == 0);
}

void Drops::noteEventSize(std::uint64_t bytes) {
    if (sizes_)
        sizes_->largestEvent = std::max(sizes_->largestEvent, bytes);
}

void Drops::beforeEvent(Timestamp time, std::optional<std::uint64_t> bytesFromHere, StreamWriter& writer) {
    if (bytesFromHere && canFollow(*bytesFromHere) && last_ < time)
        writer.addLoss(last_, time, std::exchange(unmarked_, 0));
    last_ = time;
}

void Drops::endPacket(Timestamp end, StreamWriter& writer) {
    if (coversPacket_)
        writer.addMarker(end, Marker::LossEnds);
    else if (unmarked_ > 0 || (canFollow(0) && last_ < end))
        writer.addLoss(last_, end, std::exchange(unmarked_, 0));
}

} // namespace weft
