#pragma once

#include "core/state/survey/call_watch.hpp"
#include "core/state/survey/copies.hpp"
#include "core/state/survey/disk_pairs.hpp"
#include "core/state/survey/sources.hpp"
#include "core/state/survey/switch_chain.hpp"
#include "core/state/survey/thread_steps.hpp"
#include "core/store/merge_cursor.hpp"

namespace weft {

/// What the survey has gathered from the events that it has read and not yet judged.
class Observations {
public:
    /// A time without any event: from after one to before the next.
    struct Silence {
        Moment begin;
        Moment end;
        /// Some CPU was running a thread.
        bool isBusy = false;
        /// A state dump followed, as one does each time that LTTng is started.
        bool precedesDump = false;

        Duration length() const { return end.time - begin.time; }
    };

    struct Trace {
        std::optional<Moment> first;
        Moment last;
        /// The longer ones.
        std::vector<Silence> silences;
        CallWatch calls;
        bool idleTaskHasEvents = false;
    };

    struct Cpu {
        /// Unknown until its first switch, and after a gap.
        Tid thread = unknownTid;
        /// The source of its last switch.
        SourceId source = SourceId::None;
        /// Since that switch.
        Mode mode = Mode::Unknown;
        bool madeCalls = false;
        /// The call that has been entered since and not left.
        NameId call = NameId::None;
        std::optional<Moment> firstEvent;
        /// The thread that its last event named as its own, and that event.
        Tid owner = unknownTid;
        Moment lastEvent;
        Position wentIdle{};
        Timestamp leftIdle = Timestamp::min();
    };

    /// The arguments outlive it.
    Observations(const EventStore& store, const Bindings& bindings, const Sources& sources, NameTable& names);

    /// Reads up to the event before `end`, or as far as events have been decoded.
    void readUntil(Position end);
    /// After the last event that was read.
    Moment reached() const { return {position_, time_}; }
    /// No stream, or none of one trace, has events left.
    bool hasEnded();
    bool hasEnded(std::size_t trace) const;

    /// The topics and tallies that a trace has gone on with from `begin` until now, but for its system calls.
    Coverage seenSince(std::size_t trace, Timestamp begin) const;

    // The survey takes from these what it has judged.
    /// By TypeId.
    std::vector<std::uint64_t> counts;
    std::vector<Trace> traces;
    /// Those that have had an event. They keep their addresses.
    std::map<CpuId, Cpu> cpus;
    /// Those that wake-ups name, and that have no stream.
    absl::flat_hash_set<CpuId> namedCpus;
    /// By SourceId.
    std::vector<SwitchChain> chains;
    /// In no order.
    std::vector<SourceChange> changes;
    std::vector<Position> copies;
    /// The first of each run of events that no switch follows before a gap.
    std::vector<std::pair<CpuId, Moment>> unplaced;
    /// The last of each thread's events that another thread's follow without a switch.
    std::vector<std::pair<CpuId, Moment>> unseenLeaves;
    ThreadSteps steps;
    DiskPairs disks;

private:
    /// When the events of one type come.
    struct Rhythm {
        Timestamp last;
        /// The longest of the recent times without any.
        TimeRange rest;

        void add(Timestamp time) {
            if (time - last > std::chrono::milliseconds(1) &&
                (time - last > rest.length() || time - rest.end > rest.length()))
                rest = {last, time};
            last = time;
        }
    };

    struct Stream {
        std::size_t trace = 0;
        bool isPresent = false;
        bool hasEnded = false;
        std::int32_t losses = 0;
        /// Of its last event.
        CpuId cpuId = CpuId::None;
        Cpu* cpu = nullptr;
    };

    // These two change nothing and return false while they depend on events that are yet to be decoded.
    bool readMarker(const StoredEvent& marker);
    bool startTrace(std::size_t trace, Moment at);

    void setPresent(StreamId id, Moment at, bool present);
    void breakChain(StreamId id, Moment at);
    void readEvent(const BoundEvent& event, Stream& stream);
    void readSwitch(const BoundEvent& event, Cpu& cpu, bool isCopy);
    void readCall(const BoundEvent& event, Cpu& cpu);
    void addStep(const BoundEvent& event, Step::Kind kind, Role thread, Role from, Role to);

    const EventStore* store_;
    const Bindings* bindings_;
    const Sources* sources_;
    NameTable* names_;
    MergeCursor cursor_;
    CopyFinder copyFinder_;
    std::vector<Stream> streams_;
    /// By TypeId.
    std::vector<Rhythm> rhythms_;
    /// By NameId: the calls whose exit has been seen to follow their entry.
    std::vector<std::uint8_t> returns_;
    Position position_{};
    Timestamp time_ = Timestamp::min();
};

} // namespace weft
