#pragma once

#include "core/state/bindings/translator.hpp"
#include "core/state/checkpoint.hpp"

#include <functional>

namespace weft {

/// An event on its way through the state machine. It is valid until the player's next call of next().
struct Event : StoredEvent {
    Position position{};
    HostId host{};
    CpuId cpu = CpuId::None;
    /// The thread that it happened in, which for a switch is the outgoing one. Null if unknown.
    const Thread* thread = nullptr;
};

/// Runs the merged events through a state machine. The first pass and every replay use this one loop:
///
///     while (const Event* event = player.next()) {
///         // the state before the event
///         player.apply();
///         // the state after it
///     }
class Player {
public:
    /// At the start. The arguments outlive it.
    Player(const EventStore& store, const Bindings& bindings, NameTable& names);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    void rewind();
    void restore(Checkpoint checkpoint);
    /// Null for none.
    void setJournal(Journal* journal) {
        journal_ = journal;
        machine_.setJournal(journal);
    }

    /// The next event, with the state brought up to just before it. Until apply(), it is the same again.
    /// Null if that event is later than `until`, if there is none, or if it has yet to be decoded.
    const Event* next(Timestamp until = Timestamp::max()) {
        if (pending_)
            return event_.time <= until ? &event_ : nullptr;
        if (!peek() || ((event_.isMarker() || needsCare_) && !prepare(until)) || event_.time > until)
            return nullptr;
        const BoundEvent event = bound();
        event_.position = position_;
        event_.host = event.stream.host;
        event_.cpu = event.cpu();
        machine_.at(event_.time, position_, event_.host, event_.cpu);
        event_.thread = translator_.attribute(event);
        pending_ = true;
        return &event_;
    }

    /// Applies the event that next() gave.
    void apply() {
        if (journal_)
            journal_->events.push_back({event_.type, event_.thread ? event_.thread->id : ThreadId::None, event_.cpu});
        translator_.apply(bound(), event_.thread);
        cursor_.advance();
        position_ = position_ + 1;
        time_ = event_.time;
        pending_ = false;
    }

    const State& state() const { return machine_.state(); }
    /// Of the next event: the number of events that have been applied.
    Position position() const { return position_; }
    /// Of the last event that was applied.
    Timestamp time() const { return time_; }
    /// The latest time that the state tells of: time(), or that of a marker or event that next() has come to.
    Timestamp reached() const { return std::max(time_, machine_.now()); }
    /// next() has changed the state since the last apply().
    bool isAhead() const { return pending_ || markedAt_ == position_; }
    std::vector<StreamPlace> places() const { return cursor_.places(); }

private:
    BoundEvent bound() const { return {event_, bindings_->of(event_.type), bindings_->of(event_.stream)}; }

    bool peek() {
        const StoredEvent* item = cursor_.peek();
        if (item)
            static_cast<StoredEvent&>(event_) = *item;
        return item != nullptr;
    }

    /// The slow path from the item in `event_` to the next event: markers, and the first event of a host.
    bool prepare(Timestamp until);
    bool applyMarker(const StoredEvent& marker);
    bool startHost(const StoredEvent& first);
    void forEachKernelCpu(Timestamp time, std::optional<HostId> host, const std::function<void(CpuId)>& visit);
    void findWorkLeft();

    const EventStore* store_;
    const Bindings* bindings_;
    NameTable* names_;
    MergeCursor cursor_;
    Machine machine_;
    Translator translator_;
    Journal* journal_ = nullptr;

    Position position_{};
    Timestamp time_ = Timestamp::min();
    Event event_;
    bool pending_ = false;
    /// The position at which the last marker was applied.
    std::optional<Position> markedAt_;
    /// Some host's kernel trace has not started.
    bool needsCare_ = true;
};

} // namespace weft
