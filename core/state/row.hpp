#pragma once

#include "core/base/ids.hpp"

#include <compare>
#include <string_view>

namespace weft {

enum class RowKind : std::uint8_t {
    Thread,    ///< `owner` is a ThreadId. Slices are labelled with their call or handler.
    UserCalls, ///< `owner` is a ThreadId and `part` the call depth. Slices are labelled with their function.
    Cpu,       ///< `owner` is a CpuId, as for the following. Slices are labelled with their thread or handler.
    Frequency, ///< Slices are levels, in kHz.
    IdleLevel, ///< Slices are levels.
    Irq,       ///< `part` is the handler's NameId, as for the next two.
    SoftIrq,
    Trap,
    Gaps,        ///< Where a CPU's events are missing. `owner` is CpuId::None for streams that have no CPU.
    Disk,        ///< `owner` is a HostId and `part` the device number. Slices are labelled with the requests in flight.
    OtherLosses, ///< As Gaps, for lost events that tell nothing of what threads do.
};

/// Names one line of a timeline.
struct RowKey {
    using StoredAsBytes = void;

    RowKind kind = RowKind::Thread;
    std::uint32_t owner = 0;
    std::uint32_t part = 0;

    static constexpr RowKey of(ThreadId thread) { return {RowKind::Thread, raw(thread)}; }
    static constexpr RowKey of(CpuId cpu) { return {RowKind::Cpu, raw(cpu)}; }

    bool operator==(const RowKey&) const = default;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated comparison with 0 for a null pointer.
    std::strong_ordering operator<=>(const RowKey&) const = default;

    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const RowKey& key) {
        return Hash::combine(std::move(hash), key.kind, key.owner, key.part);
    }
};

constexpr bool showsGaps(RowKind kind) {
    return kind == RowKind::Gaps || kind == RowKind::OtherLosses;
}

/// The thread that a row belongs to, or None.
constexpr ThreadId threadOf(RowKey row) {
    return row.kind == RowKind::Thread || row.kind == RowKind::UserCalls ? ThreadId{row.owner} : ThreadId::None;
}

/// What a row shows for a while.
enum class RowState : std::uint8_t {
    Absent, ///< Nothing to show: a thread outside its life, a handler that is not running, a disk at rest.
    Unknown,
    // A thread on a CPU. The last three are also states of CPUs and handlers.
    Running, ///< In a mode that the trace does not tell.
    User,
    Kernel,
    Syscall,
    Trap,
    Irq,
    SoftIrq,
    // A thread off the CPU.
    Runnable,
    Sleeping,
    Blocked,
    IoWait,
    Stopped,
    Forked,
    Zombie,
    // Resources.
    Idle,
    Busy, ///< A CPU that runs a thread.
    Pending,
    Level,
    Reading,
    Writing,
    ReadingAndWriting,
    OtherIo, ///< Flushes and discards.
    Call,
    Lost,
    Uncovered,
};
constexpr std::size_t rowStateCount = static_cast<std::size_t>(RowState::Uncovered) + 1;

/// For legends and tooltips: "Waiting for a CPU".
std::string_view titleOf(RowState state);

/// A runnable thread's slice is labelled with the CPU that it waits for, and with 0 if that is unknown.
constexpr std::uint32_t queueLabel(CpuId cpu) {
    return raw(cpu) + 1;
}

constexpr CpuId queueOfLabel(std::uint32_t label) {
    return CpuId{label - 1};
}

constexpr bool isOnCpu(RowState state) {
    return state >= RowState::Running && state <= RowState::SoftIrq;
}

} // namespace weft
