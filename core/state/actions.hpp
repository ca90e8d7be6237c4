#pragma once

#include "core/state/state.hpp"

// What events mean, in terms that belong to no tracer. This is all that the state machine sees.

namespace weft {

/// A thread as an event names it.
struct Mention {
    Tid tid = unknownTid;
    NameId name = NameId::None;
    std::int16_t priority = unknownPriority;
    Tid pid = unknownTid;
};

/// A thread's ids in its own PID namespace.
struct LocalIds {
    Tid vtid = unknownTid;
    Tid vpid = unknownTid;
    std::uint32_t pidNamespace = 0;
    /// Empty if the event does not tell whether the namespace is the host's.
    std::optional<bool> contained;
};

/// Why a thread left its CPU.
enum class Departure : std::uint8_t {
    Unknown,
    Preempted,
    Sleeps,
    Blocks,
    Stops,
    Dies,
    DiesAndIsReaped,
    // Values whose meaning depends on the kernel's version, which vendors' backports make a poor guide.
    LikelyDies,
    LikelySleeps,
    PreemptedOrIdle,
};

/// The current thread leaves the CPU.
struct Switch {
    Mention to;
    Departure departure = Departure::Unknown;
};

struct Wake {
    enum class Stage : std::uint8_t {
        Sent,     ///< In the waker's context. An Arrived follows, if those are recorded.
        Arrived,  ///< The thread is runnable, perhaps after a hop to its own CPU.
        Complete, ///< In the waker's context, and no other event follows.
    };

    Stage stage = Stage::Complete;
    Mention thread;
    bool isNewThread = false;
    /// Sent: where the thread last ran. Arrived: where it is to run.
    CpuId target = CpuId::None;
    /// Irq or SoftIrq, where the event itself says that it fired in one.
    Mode context = Mode::Unknown;
};

struct Fork {
    Mention child;
    LocalIds childIds;
};

struct DumpedThread {
    Mention thread;
    Tid ppid = unknownTid;
    ThreadKind kind = ThreadKind::Unknown;
    Status status = Status::Unknown;
    LocalIds ids;
    /// The kernel's address of its descriptor table, or 0.
    std::uint64_t fileTable = 0;
};

struct DumpedFile {
    /// One of these two names the table.
    Tid pid = unknownTid;
    std::uint64_t fileTable = 0;
    FileTable::Entry entry;
};

struct CallEntry {
    NameId name = NameId::None;
    CallArguments arguments;
};

struct CallExit {
    /// None unless the event's type tells it.
    NameId name = NameId::None;
    std::optional<std::int64_t> result;
    /// The peer of Accept.
    NameId peer = NameId::None;
    /// The descriptors of OpenPair.
    std::array<std::int32_t, 2> pair{-1, -1};
};

struct HandlerEntry {
    Mode mode = Mode::Irq;
    NameId name = NameId::None;
    /// Unknown for an interrupt between processors, which only passes on what another CPU did.
    WakeReason reason = WakeReason::Interrupt;
    std::uint32_t vector = 0;
};

struct DiskEvent {
    enum class Step : std::uint8_t { Insert, Issue, Requeue, Complete };

    Step step = Step::Issue;
    std::uint32_t device = 0;
    NameId name = NameId::None;
    std::uint64_t sector = 0;
    std::uint64_t sectors = 0;
    DiskOperation operation = DiskOperation::Other;
    /// A command that goes straight to the device, such as SMART's. Its issue and its end share no sector or size.
    bool isPassthrough = false;
};

} // namespace weft
