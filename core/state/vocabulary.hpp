#pragma once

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

class Topics {
public:
    constexpr void add(Topic topic) { bits_ |= bit(topic); }
    constexpr void add(Topics topics) { bits_ |= topics.bits_; }
    constexpr bool has(Topic topic) const { return (bits_ & bit(topic)) != 0; }

private:
    static constexpr std::uint32_t bit(Topic topic) { return 1U << static_cast<unsigned>(topic); }

    std::uint32_t bits_ = 0;
};

/// The lower-case words of the command line and of filters.
std::string_view nameOf(Status status);
std::string_view nameOf(Mode mode);
std::string_view nameOf(ThreadKind kind);
std::string_view nameOf(WakeReason reason);

} // namespace weft
