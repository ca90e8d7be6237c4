#pragma once

#include "core/state/bindings/translator.hpp"
#include "core/state/checkpoint.hpp"

namespace weft {

/// An event on its way through the state machine. It is valid until the player's next call of next().
struct Event : StoredEvent {
    Position position{};
    HostId host{};
    CpuId cpu = CpuId::None;
    /// The thread that it happened in, which for a switch is the outgoing one. Null if unknown.
    const Thread* thread = nullptr;
    /// Another stream has just given the same event, so this one changes nothing and does not count.
    bool isCopy = false;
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
    Player(const EventStore& store, const Bindings& bindings, NameTable& names, const NoteTable& notes,
           const RecordFile& file);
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
    /// Null if that event is later than `until`, if there is none, or if the survey has yet to pass it.
    const Event* next(Timestamp until = Timestamp::max()) {
        if (pending_)
            return event_.time <= until ? &event_ : nullptr;
        if ((position_ >= nextNote_ && !takeNotes(until)) || !peek() || event_.time > until)
            return nullptr;
        const BoundEvent event = bound();
        event_.position = position_;
        event_.host = event.stream.host;
        event_.cpu = event.cpu();
        machine_.at(event_.time, position_, event_.host, event_.cpu);
        event_.isCopy = !stretch_.copies.empty() && stretch_.copies[raw(position_) % eventsPerStretch];
        event_.thread = event_.isCopy ? translator_.attributeCopy(event) : translator_.attribute(event);
        pending_ = true;
        return &event_;
    }

    /// Applies the event that next() gave.
    void apply() {
        if (journal_)
            noteEvent(journal_->events.emplace_back());
        const BoundEvent event = bound();
        // Amid lost events, a beginning and the next end need not belong together.
        const CpuGap& gap = machine_.cpu().gap;
        const bool isUnsafe = gap.isOpen() && event.binding.begins() && gap.missing.hasAny(event.binding.topics);
        if (!event_.isCopy && !isUnsafe && !isIgnored_[raw(event_.type)] && position_ != unpaired_)
            translator_.apply(event, event_.thread);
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
    /// The latest time that the state tells of: time(), or that of a note or event that next() has come to.
    Timestamp reached() const { return std::max(time_, machine_.now()); }
    /// next() has changed the state since the last apply().
    bool isAhead() const { return pending_ || notedAt_ == position_; }
    std::vector<StreamPlace> places() const { return cursor_.places(); }

private:
    BoundEvent bound() const { return {event_, bindings_->of(event_.type), bindings_->of(event_.stream)}; }

    void noteEvent(EventNote& note) const {
        note.type = event_.type;
        note.cpu = event_.cpu;
        note.isCopy = event_.isCopy;
        if (const Thread* thread = event_.thread) {
            note.thread = thread->id;
            note.comm = thread->name;
            note.mode = thread->top().mode;
        }
    }

    bool peek() {
        const StoredEvent* item = cursor_.peek();
        // The survey has read the markers.
        for (; item && item->isMarker(); item = cursor_.peek())
            cursor_.advance();
        if (item)
            static_cast<StoredEvent&>(event_) = *item;
        return item != nullptr;
    }

    /// Applies the notes before the next event. False if one is later than `until`, or if they are not known yet.
    bool takeNotes(Timestamp until);
    void openStretch(std::size_t number);

    const EventStore* store_;
    const Bindings* bindings_;
    const NoteTable* notes_;
    const RecordFile* file_;
    MergeCursor cursor_;
    Machine machine_;
    Translator translator_;
    Journal* journal_ = nullptr;

    Position position_{};
    Timestamp time_ = Timestamp::min();
    Event event_;
    bool pending_ = false;

    std::optional<std::size_t> openStretch_;
    StretchNotes stretch_;
    /// By TypeId.
    std::vector<std::uint8_t> isIgnored_;
    /// An index into the stretch's notes. Empty after a restore.
    std::optional<std::size_t> note_;
    /// The events before it need no notes.
    Position nextNote_{};
    /// The positions at which the last note was applied, and the last of an unpaired event.
    std::optional<Position> notedAt_;
    std::optional<Position> unpaired_;
};

} // namespace weft
