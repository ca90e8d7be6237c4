#pragma once

#include "core/index/index.hpp"
#include "core/state/player.hpp"

namespace weft {

/// A Player over the indexed events that can seek. A seek goes on from where it is when that is the shorter way.
class Replay {
public:
    explicit Replay(const Index& index)
        : index_(&index), player_(index.store, index.bindings, index.names, index.notes, *index.file) {}

    /// To the last checkpoint or waypoint that holds no event after `time`, or none from `position` on.
    void seekClosest(Timestamp time);
    void seekClosest(Position position);
    /// To the state after every event at or before `time`.
    void seek(Timestamp time);
    /// To the state just after the event before `position`, which tells events of equal time apart.
    void seek(Position position);

    /// Keeps the present state as one more checkpoint, which makes seeks to the events just after it cheap.
    void keepWaypoint();
    void dropWaypoint() { waypoint_.reset(); }

    // As Player's.
    const Event* next(Timestamp until = Timestamp::max()) { return atEnd() ? nullptr : player_.next(until); }
    void apply() { player_.apply(); }
    /// Seeks write nothing to the journal.
    void setJournal(Journal* journal) { player_.setJournal(journal_ = journal); }
    const State& state() const { return player_.state(); }
    Position position() const { return player_.position(); }
    Timestamp time() const { return player_.time(); }

    bool atEnd() const { return raw(position()) >= index_->events; }

private:
    /// Restores the closest checkpoint. Unless it `must`, it stays where it is if that is closer.
    template <class Target>
    void approach(Target target, bool must);
    void run(Timestamp until, Position end);

    const Index* index_;
    Player player_;
    Journal* journal_ = nullptr;
    std::optional<Checkpoint> waypoint_;
};

} // namespace weft
