#include "core/index/replay.hpp"

namespace weft {

namespace {

bool leadsTo(const Checkpoint& checkpoint, Timestamp time) {
    return checkpoint.time <= time;
}

bool leadsTo(const Checkpoint& checkpoint, Position position) {
    return checkpoint.position <= position;
}

} // namespace

template <class Target>
void Replay::approach(Target target, bool must) {
    const CheckpointTable::Entry* stored = index_->checkpoints.closest(target);
    const Position storedAt = stored ? stored->position : Position{0};
    const bool takesWaypoint = waypoint_ && leadsTo(*waypoint_, target) && waypoint_->position > storedAt;
    if (!must && position() >= (takesWaypoint ? waypoint_->position : storedAt))
        return;
    if (takesWaypoint)
        player_.restore(*waypoint_);
    else if (stored)
        player_.restore(CheckpointTable::read(*index_->file, *stored));
    else
        player_.rewind();
}

void Replay::keepWaypoint() {
    if (!player_.isAhead())
        waypoint_ = {position(), time(), player_.places(), state()};
}

void Replay::run(Timestamp until, Position end) {
    player_.setJournal(nullptr);
    while (position() < end && next(until))
        apply();
    player_.setJournal(journal_);
}

void Replay::seekClosest(Timestamp time) {
    approach(time, true);
}

void Replay::seekClosest(Position position) {
    approach(position, true);
}

void Replay::seek(Timestamp time) {
    approach(time, player_.reached() > time);
    run(time, Position{index_->events});
}

void Replay::seek(Position target) {
    approach(target, position() > target || (position() == target && player_.isAhead()));
    run(Timestamp::max(), target);
}

} // namespace weft
