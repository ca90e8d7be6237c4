#include "core/decoder/stream_writer.hpp"

#include <utility>

namespace weft {

void StreamWriter::setCpu(std::optional<std::uint32_t> cpu) {
    if (cpu != cpu_)
        deliverAll();
    cpu_ = cpu;
}

void StreamWriter::addMarker(Timestamp time, Marker marker, std::uint64_t lostEvents) {
    markers_.push_back({time, marker, lostEvents});
}

void StreamWriter::addLoss(Timestamp after, Timestamp until, std::uint64_t lostEvents) {
    addMarker(after < until ? after + Duration(1) : after, Marker::LossBegins, lostEvents);
    addMarker(until, Marker::LossEnds);
}

void StreamWriter::commit() {
    // Ending the block here spares the work of keeping its committed part apart.
    if (!held_.empty() || builder_.nearlyFull())
        deliverAll();
    committed_ = builder_.extent();
    committedMarkers_ = markers_;
}

void StreamWriter::retract() {
    keepCommittedPart();
    if (committedPart_)
        deliver(*committedPart_);
    committedPart_.reset();
    held_.clear();
    markers_ = committedMarkers_;
    takeTurn();
}

void StreamWriter::finish() {
    writeMarkers(Timestamp::max());
    deliverAll();
}

void StreamWriter::writeMarkers(Timestamp notAfter) {
    for (const WaitingMarker& waiting : markers_) {
        if (builder_.full())
            holdBlock();
        builder_.addMarker(std::min(waiting.time, notAfter), waiting.marker, waiting.lostEvents);
    }
    markers_.clear();
}

void StreamWriter::holdBlock() {
    keepCommittedPart();
    held_.push_back(builder_.finish(cpu_));
}

void StreamWriter::keepCommittedPart() {
    if (committed_.summary.items > 0)
        committedPart_ = builder_.encode(std::exchange(committed_, {}), cpu_);
}

void StreamWriter::deliver(const EncodedBlock& block) {
    deliveredUntil_ = block.summary.range.end;
    output_.addBlock(block);
}

void StreamWriter::deliverAll() {
    for (const EncodedBlock& block : held_)
        deliver(block);
    if (!builder_.empty())
        deliver(builder_.finish(cpu_));
    held_.clear();
    committed_ = {};
    committedPart_.reset();
}

} // namespace weft
