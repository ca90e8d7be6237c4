#pragma once

#include "core/state/thread.hpp"

#include <vector>

namespace weft {

/// A thread or CPU turns from one activity to another.
template <class Owner>
struct ActivityChange {
    Owner owner;
    Activity previous;
    Activity next;
    /// When `previous` began, and when `next` does.
    TimeRange range;
};

/// From `time` on, a row other than a thread's or a CPU's own shows this.
struct RowChange {
    RowKey row;
    RowState state = RowState::Absent;
    std::uint32_t label = 0;
    Timestamp time;
};

struct IdentityChange {
    Identity identity;
    Timestamp time;
};

/// Threads are None where unknown.
struct ContextSwitch {
    Timestamp time;
    CpuId cpu = CpuId::None;
    ThreadId from = ThreadId::None;
    ThreadId to = ThreadId::None;
    /// `from` could have gone on running. A thread's last switch is voluntary.
    bool preempted = false;
    /// `to` last ran on another CPU.
    bool migrated = false;
    std::int16_t fromPriority = unknownPriority;
    std::int16_t toPriority = unknownPriority;
};

enum class SpanKind : std::uint8_t { Wakeup, Syscall, Irq, SoftIrq, Trap, Disk, UserCall, Timeslice };

/// Something whose beginning and end were both seen. A Wakeup lasts from becoming runnable to the switch-in, and
/// a Timeslice from there to the switch-out.
struct Span {
    SpanKind kind = SpanKind::Syscall;
    /// For a handler, the thread that it interrupted; for a disk request, the one that asked, where known.
    ThreadId thread = ThreadId::None;
    CpuId cpu = CpuId::None;
    /// The call, handler, disk or function; for a Wakeup or Timeslice, the thread's name at its end.
    NameId name = NameId::None;
    TimeRange range;
    /// Syscall: its result. Disk: bytes, negative if written, 0 for other operations. UserCall: ns outside callees.
    std::int64_t value = 0;
    /// A Syscall's file or peer.
    NameId object = NameId::None;
};

/// A wait ends, or a new thread becomes runnable.
struct WakeRecord {
    ThreadId woken = ThreadId::None;
    /// The call that it waited in, and that call's file or peer.
    NameId call = NameId::None;
    NameId object = NameId::None;
    std::int16_t priority = unknownPriority;
    Timestamp runnable;
    Waker waker;
};

/// Bytes that a completed call moved.
struct Transfer {
    ThreadId thread = ThreadId::None;
    /// None if unknown.
    NameId file = NameId::None;
    bool written = false;
    std::uint64_t bytes = 0;
};

struct EventNote {
    TypeId type{};
    ThreadId thread = ThreadId::None;
    CpuId cpu = CpuId::None;
    /// The thread's, before the event.
    NameId comm = NameId::None;
    Mode mode = Mode::Unknown;
    /// Another stream has recorded the same event.
    bool isCopy = false;
};

/// Few enough for a journal to stay in the processor's cache.
constexpr std::uint64_t eventsPerJournal = 2048;

/// What the state machine did during a stretch of events, each list in order. The derived tables are made from this
/// alone, a stretch at a time, so a new table needs no change to the machine and no call per event.
struct Journal {
    std::vector<EventNote> events;
    std::vector<IdentityChange> identities;
    std::vector<ActivityChange<ThreadId>> threadChanges;
    std::vector<ActivityChange<CpuId>> cpuChanges;
    std::vector<RowChange> rowChanges;
    std::vector<ContextSwitch> switches;
    std::vector<Span> spans;
    std::vector<WakeRecord> wakeups;
    std::vector<Transfer> transfers;

    void clear() {
        const auto clearAll = [](auto&... lists) { (lists.clear(), ...); };
        clearAll(events, identities, threadChanges, cpuChanges, rowChanges, switches, spans, wakeups, transfers);
    }
};

} // namespace weft
