#pragma once

#include "core/base/time.hpp"
#include "core/state/row.hpp"
#include "core/state/vocabulary.hpp"

#include <array>
#include <span>

// Threads are stored in checkpoints as they lie in memory, so everything here is plain data.

namespace weft {

constexpr Tid unknownTid = -1;
constexpr Timestamp unknownTime = Timestamp::min();
constexpr std::int16_t unknownPriority = -32768;
/// The kernel cuts off what is longer.
constexpr std::size_t longestThreadName = 15;

enum class FileTableId : std::uint32_t { None = 0 };

/// Who a thread is. Unknowns are filled in as the trace tells them.
struct Identity {
    using StoredAsBytes = void;

    /// None for the stand-in that holds a CPU's handlers while its thread is unknown.
    ThreadId id = ThreadId::None;
    HostId host{};
    Tid tid = unknownTid;
    Tid pid = unknownTid;
    Tid ppid = unknownTid;
    NameId name = NameId::None;
    ThreadKind kind = ThreadKind::Unknown;
    Duty duty = Duty::None;
    /// In a PID namespace other than the host's own.
    bool contained = false;
    /// Only a user-space trace in a container tells of it, so `tid` is just its `vtid`.
    bool onlyLocalIds = false;
    /// 0 if unknown.
    std::uint32_t pidNamespace = 0;
    Tid vtid = unknownTid;
    Tid vpid = unknownTid;
    Timestamp birth = unknownTime;
    Timestamp death = unknownTime;
    /// From when it has had `tid`: its birth, or an exec.
    Timestamp tidSince = unknownTime;

    bool operator==(const Identity&) const = default;
};

struct Frame {
    Mode mode = Mode::Unknown;
    /// The thread's, when the frame was last on top.
    Status status = Status::Unknown;
    /// What a wake-up from this frame is put down to.
    WakeReason reason = WakeReason::Unknown;
    /// The entry is the thread's own: not inherited by a fork, and not before the trace.
    bool entered = false;
    /// The call or handler.
    NameId name = NameId::None;
    /// The file or peer of a call; the disk that a handler has completed a request of.
    NameId object = NameId::None;
    /// Of a softirq.
    std::uint32_t vector = 0;
    Timestamp entryTime = unknownTime;
    Position entryEvent{};
    Timestamp changed;
    Duration cpuTime{};
};

/// What a system call does to descriptors, when it succeeds.
enum class FileEffect : std::uint8_t {
    None,
    Use, ///< Waits on or changes `descriptor`, and leaves the table alone.
    Open,
    OpenPair,
    Close,
    CloseRange,
    Duplicate,
    SetCloseOnExec,
    Connect,
    Accept,
    Read,
    Write,
    Copy, ///< From `descriptor` to `other`.
    Spawn,
};

/// The arguments of the call that a thread is in, as far as they matter to the state.
struct CallArguments {
    FileEffect effect = FileEffect::None;
    bool closeOnExec = false;
    /// Of Spawn; empty where the flags were not recorded.
    std::optional<bool> sharesFiles;
    std::optional<bool> makesThread;
    /// For Open, the folder that a relative path starts from.
    std::int32_t descriptor = -1;
    std::int32_t other = -1;
    /// The file, or the peer of Connect.
    NameId path = NameId::None;
};

/// The context that sent a wake-up.
struct Waker {
    Timestamp sent = unknownTime;
    CpuId cpu = CpuId::None;
    /// The thread on that CPU. It is the waker only if `reason` is Thread or it is a kernel thread serving a device.
    ThreadId thread = ThreadId::None;
    /// Irq or SoftIrq if a handler sent it.
    Mode mode = Mode::Unknown;
    WakeReason reason = WakeReason::Unknown;
    NameId handler = NameId::None;
    NameId device = NameId::None;
    /// The thread whose own call raised the softirq, as a sender on the loopback interface does.
    ThreadId raiser = ThreadId::None;
    /// How long after its programmed expiry the timer ran that sent it, if that is known.
    std::optional<Duration> timerDelay;

    bool isHandler() const { return mode == Mode::Irq || mode == Mode::SoftIrq; }
};

/// What a thread or CPU is doing, as a timeline shows it.
struct Activity {
    RowState state = RowState::Absent;
    /// A ThreadId for a CPU that is Busy or Idle, a queueLabel() for a thread that is Runnable, else a NameId.
    std::uint32_t label = 0;
    CpuId cpu = CpuId::None;

    bool operator==(const Activity&) const = default;
};

/// Whose numbers a thread gives its system calls.
enum class CallNumbers : std::uint8_t { Unknown, Native, Of32Bits };

struct Thread : Identity {
    /// User, call, trap, softirq and interrupts within interrupts fit with room to spare.
    static constexpr std::size_t maxDepth = 7;

    /// False for a free slot.
    bool alive = false;
    Status status = Status::Unknown;
    bool exited = false;
    bool freed = false;
    /// It has been seen to live on within the trace, so its exit cannot have been missed.
    bool watched = false;
    /// Its status is unknown because of what follows, so a state dump must not fill it in.
    bool isDoubted = false;
    bool waitsForIo = false;
    /// If runnable: it was woken, not preempted.
    bool woken = false;
    CallNumbers callNumbers = CallNumbers::Unknown;
    std::uint8_t depth = 1;
    std::int16_t priority = unknownPriority;
    std::uint32_t slot = 0;
    /// Where it runs, or last ran.
    CpuId cpu = CpuId::None;
    /// If runnable: whose run queue it is on.
    CpuId queue = CpuId::None;
    NameId brand = NameId::None;
    FileTableId files = FileTableId::None;
    /// The process that forked it, and that one's parent: its own parent is one of them.
    Tid creatorPid = unknownTid;
    Tid creatorPpid = unknownTid;
    Timestamp since;
    Activity activity;
    Timestamp activitySince;
    CallArguments call;
    /// A wake-up that was sent and has not taken effect.
    Waker waker;
    std::array<Frame, maxDepth> frames;

    bool isKnown() const { return id != ThreadId::None; }
    bool isRunning() const { return status == Status::Running || status == Status::Exiting; }
    Frame& top() { return frames[depth - 1]; }
    const Frame& top() const { return frames[depth - 1]; }
    std::span<const Frame> stack() const { return {frames.data(), depth}; }

    /// The system call that it is in, also under a handler.
    const Frame* syscall() const { return depth > 1 && frames[1].mode == Mode::Syscall ? &frames[1] : nullptr; }
};

} // namespace weft
