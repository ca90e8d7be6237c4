#pragma once

#include "core/queries/events.hpp"
#include "core/queries/open_files.hpp"
#include "core/queries/timeline.hpp"

namespace weft {

struct FrameState {
    Mode mode = Mode::Unknown;
    /// The call or handler; empty if unknown.
    std::string name;
    /// The thread's status for the top frame; for the others, what it was when they were covered.
    Status status = Status::Unknown;
    /// Empty if it was entered before the trace tells.
    std::optional<Timestamp> entered;
    Timestamp changed;
    /// Time on a CPU as the top frame.
    Duration cpuTime{};
};

/// A thread at one moment. Texts are empty where the trace does not tell.
struct ThreadState {
    ThreadId id = ThreadId::None;
    std::string host;
    Tid tid = 0;
    std::optional<Tid> pid;
    std::optional<Tid> ppid;
    ThreadId parent = ThreadId::None;
    std::string parentName;
    std::string name;
    /// The names of its life and when each was first seen; of many, those around this moment.
    std::vector<std::pair<Timestamp, std::string>> names;
    std::size_t nameCount = 0;
    /// A label that the program gave it (LTTng 0.x).
    std::string brand;
    ThreadKind kind = ThreadKind::Unknown;
    /// On the kernel's scale: below 100 is real-time, 120 is nice 0.
    std::optional<int> priority;
    std::optional<std::uint32_t> pidNamespace;
    std::optional<Tid> vtid;
    std::optional<Tid> vpid;
    std::optional<Timestamp> birth;
    std::optional<Timestamp> death;
    Status status = Status::Unknown;
    /// When it got this status, or was first seen with it.
    Timestamp since;
    bool waitsForIo = false;
    /// The CPU that it runs on, or last ran on.
    CpuId cpuId = CpuId::None;
    std::optional<std::uint32_t> cpu;
    /// Bottom first.
    std::vector<FrameState> stack;
    /// For an OpenFilesQuery at the same moment.
    FileTableId files = FileTableId::None;
};

/// A CPU at one moment.
struct CpuState {
    CpuId id = CpuId::None;
    std::string host;
    std::uint32_t cpu = 0;
    ThreadId thread = ThreadId::None;
    std::optional<Tid> tid;
    std::string comm;
    /// The stack of the thread that it runs, with the handlers that interrupt it.
    std::vector<FrameState> stack;
    std::vector<std::string> pendingSoftIrqs;
    std::optional<std::uint32_t> frequencyKHz;
    /// Empty unless it is known to be in an idle state.
    std::optional<std::uint32_t> idleLevel;
    /// Its events are missing here.
    bool inGap = false;
};

struct DiskRequestState {
    Timestamp issued;
    /// "read", "write" or "other"
    std::string_view operation;
    std::uint64_t sector = 0;
    std::uint64_t bytes = 0;
};

struct DiskState {
    std::string host;
    std::string name;
    std::vector<DiskRequestState> requests;
};

/// The system call that a thread is in, or that the inspected event ends.
struct CallDetails {
    std::string name;
    /// With the arguments. Empty if the call began before the trace tells.
    std::optional<EventRecord> entry;
    /// With the result. Empty if it does not return in the trace.
    std::optional<EventRecord> exit;
};

struct InspectionQuery {
    StateMoment moment;
    /// What to describe. Without it, the event's own thread.
    std::optional<RowKey> row;
};

struct Inspection {
    Timestamp time;
    /// The event asked for; for a time, the last one at or before it of the row's thread or CPU, if one is near.
    std::optional<EventRecord> event;
    /// The row's slice at that moment.
    std::optional<Slice> slice;
    /// For a row of a CPU, the thread that runs there. Empty outside the thread's life.
    std::optional<ThreadState> thread;
    /// The thread's first few.
    OpenFiles files;
    std::optional<CallDetails> call;
    /// The wake-up that ends the thread's wait, or else the last before this moment.
    std::optional<Wakeup> wakeup;
    std::optional<CpuState> cpu;
    std::optional<DiskState> disk;
};

Ticket requestInspection(Scheduler& scheduler, InspectionQuery query, Receiver<Inspection> receive);

struct SystemSnapshot {
    std::vector<CpuState> cpus;
    /// The living and the zombies, in order of birth.
    std::vector<ThreadState> threads;
    std::vector<DiskState> disks;
};

/// The state after every event at or before `time`.
Ticket requestSnapshot(Scheduler& scheduler, Timestamp time, Receiver<SystemSnapshot> receive);

} // namespace weft
