#pragma once

#include "core/base/enum_set.hpp"

#include <cstdint>
#include <string_view>

namespace weft {

enum class Status : std::uint8_t {
    Unknown,
    Running,
    Runnable,
    Sleeping,
    Blocked, ///< In uninterruptible sleep.
    Stopped,
    Forked,  ///< Created, and not yet on a run queue.
    Exiting, ///< Running, after its exit event.
    Zombie,
};

constexpr bool waitsForWakeup(Status status) {
    return status == Status::Sleeping || status == Status::Blocked || status == Status::Stopped ||
           status == Status::Forked;
}

enum class Mode : std::uint8_t {
    Unknown,
    User,
    Kernel, ///< The bottom frame of a kernel thread.
    Syscall,
    Trap,
    Irq,
    SoftIrq,
};

enum class ThreadKind : std::uint8_t { Unknown, User, Kernel, Idle };

/// The handlers' work that a kernel thread does: all of it under PREEMPT_RT, and otherwise what is too much.
enum class Duty : std::uint8_t { None, Irq, SoftIrqs, Timers };

/// What a wake-up is put down to.
enum class WakeReason : std::uint8_t { Unknown, Thread, Timer, Disk, Network, Interrupt };

/// A kind of information that a trace may or may not have recorded.
enum class Topic : std::uint8_t {
    Switches,
    Wakeups,
    Lifecycle,
    StateDump,
    Syscalls,
    Irqs,
    SoftIrqs,
    Faults,
    Disks,
    Power,
    Timers,
    Network,
    Pages,
    UserCalls,
};
constexpr std::size_t topicCount = static_cast<std::size_t>(Topic::UserCalls) + 1;

using Topics = EnumSet<Topic>;

/// What an event counts as in statistics.
enum class Tally : std::uint8_t {
    None,
    PageFault,
    TimerTick,
    TimerExpiry,
    PageAllocation,
    PageFree,
    PacketIn,
    PacketOut
};

/// The lower-case words of the command line and of filters.
std::string_view nameOf(Status status);
std::string_view nameOf(Mode mode);
std::string_view nameOf(ThreadKind kind);
std::string_view nameOf(WakeReason reason);

} // namespace weft
