#include "core/requests/replay.hpp"

namespace weft {

namespace {

Position positionOf(const CheckpointTable::Entry* checkpoint) {
    return checkpoint ? checkpoint->position : Position{0};
}

} // namespace

void Replay::restore(const CheckpointTable::Entry* checkpoint) {
    if (checkpoint)
        player_.restore(CheckpointTable::read(*index_->file, *checkpoint));
    else
        player_.rewind();
}

void Replay::run(Timestamp until, Position end) {
    player_.setJournal(nullptr);
    while (position() < end && next(until))
        apply();
    player_.setJournal(journal_);
}

void Replay::seekClosest(Timestamp time) {
    restore(index_->checkpoints.closest(time));
}

void Replay::seekClosest(Position position) {
    restore(index_->checkpoints.closest(position));
}

void Replay::seek(Timestamp time) {
    if (player_.reached() > time || position() < positionOf(index_->checkpoints.closest(time)))
        seekClosest(time);
    run(time, Position{index_->events});
}

void Replay::seek(Position target) {
    const bool isPast = position() > target || (position() == target && player_.isAhead());
    if (isPast || position() < positionOf(index_->checkpoints.closest(target)))
        seekClosest(target);
    run(Timestamp::max(), target);
}

} // namespace weft
