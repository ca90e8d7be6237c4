#pragma once

#include "core/state/actions.hpp"
#include "core/store/record_file.hpp"

// What the survey has learnt about how a trace was recorded, in the form in which the player takes it.

namespace weft {

/// A place between two events: before the one at `position`, and not before the one before.
struct Moment {
    Position position{};
    Timestamp time;

    /// Just after the event that this moment precedes, if it has that event's time.
    Moment next() const { return {position + 1, time}; }
    bool isBefore(const Moment& other) const { return std::tie(position, time) < std::tie(other.position, other.time); }
};

/// Something that the machine could not know from the events so far.
struct Note {
    using StoredAsBytes = void;

    enum class Kind : std::uint8_t {
        Coverage,     ///< The host's recording changes to `coverage`.
        Gap,          ///< The CPU's gap changes to `gap`.
        Runs,         ///< The CPU runs `thread`, as a later event shows; or it is not known what it runs.
        MayRunUnseen, ///< From here on, the trace does not show all that `thread` does.
        WokenUnseen,  ///< The wake-up that ends the sleep of `thread` is missing.
        WokenAlready, ///< The wake-up that ends the sleep of `thread` came before that sleep.
        Unpaired,     ///< The next event begins something whose end is missing.
    };

    Moment at;
    Kind kind = Kind::Coverage;
    HostId host{};
    CpuId cpu = CpuId::None;
    Mention thread;
    Coverage coverage;
    CpuGap gap;
};

using HostTid = std::pair<HostId, Tid>;

constexpr std::uint64_t eventsPerStretch = 1 << 16;

/// All that was learnt about `eventsPerStretch` consecutive events. In a sound recording that is nothing.
struct StretchNotes {
    /// In order.
    std::vector<Note> notes;
    /// The events that another stream has recorded too, by their place in the stretch. Empty if there are none.
    std::vector<bool> copies;
    /// Types whose events must not change the state. Sorted.
    std::vector<TypeId> ignoredTypes;
    /// Where a host's reach is not all threads: those within it. Sorted.
    std::vector<HostTid> followed;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(notes, copies, ignoredTypes, followed);
    }
};

/// The survey's results so far.
class NoteTable {
public:
    /// Takes the next stretch, after which the events before `end` can be played.
    void append(RecordFile& file, const StretchNotes& stretch, Position end);

    Position end() const { return end_; }
    /// `number` is that of a stretch that has been appended.
    StretchNotes read(const RecordFile& file, std::size_t number) const;
    /// What was recorded at some time within `range`.
    Coverage coverage(HostId host, TimeRange range = {Timestamp::min(), Timestamp::max()}) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(stretches_, coverageChanges_, end_);
    }

private:
    /// None for one without notes.
    std::vector<RecordRef> stretches_;
    std::vector<Note> coverageChanges_;
    Position end_{};
};

} // namespace weft
