#pragma once

#include "core/state/bindings/departures.hpp"

namespace weft {

/// What an event type means to the state machine.
enum class Meaning : std::uint8_t {
    None,
    Switch,
    WakeSent,
    WakeArrived,
    WakeNew,
    WakeComplete,
    Migrate,
    Mention, ///< Tells a thread's name or priority in passing.
    Rename,
    Fork,
    NewTask, ///< Comes before a Fork, with its flags.
    KernelThread,
    Exec,
    Exit,
    Free,
    Brand,
    DumpBegins,
    DumpEnds,
    DumpThread,
    DumpLocalIds,
    DumpFile,
    DumpName, ///< A line of the table that `Binding::numbering` names.
    CallEntry,
    CallExit,
    FileOpened,
    FileClosed,
    FileRead,
    FileWrite,
    HandlerEntry,
    HandlerExit,
    SoftIrqRaise,
    TimerStart,
    TimerCancel,
    TimerEntry,
    TimerExit,
    PacketArrives,
    IoWaitBegins,
    IoWaitEnds,
    DiskInsert,
    DiskIssue,
    DiskRequeue,
    DiskComplete,
    Frequency,
    IdleLevel,
    MapBinary,
    BuildId, ///< Follows a MapBinary, for what lies at its address.
    FunctionEntry,
    FunctionExit,
    LogLine,
};

/// A table of names for numbers.
enum class Numbering : std::uint8_t { None, Syscall, CompatSyscall, Irq, SoftIrq, Trap, Kprobe, Disk };

/// What a field is for.
enum class Role : std::uint8_t {
    // The task on the CPU, where the tracer adds it to every event.
    OwnTid,
    OwnPid,
    OwnName,
    OwnVtid,
    OwnVpid,
    OwnNamespace,
    OwnCpu,
    OwnFlags,
    // The thread that the event is about, and a second one.
    SubjectTid,
    Pid,
    Ppid,
    Name,
    Priority,
    OtherTid,
    OtherPid,
    OtherName,
    OtherPriority,
    Vtid,
    Vtids,
    Vpid,
    Namespace,
    Level,
    Code, ///< A state, as the tracer encodes it.
    Kind,
    Cpu,
    OtherCpu,
    Number,
    Result,
    Address,
    Size,
    Flags,
    Path,
    BuildId,
    Table,
    Device,
    Time, ///< On a clock of the kernel.
    // Of system calls.
    Descriptor,
    OtherDescriptor,
    Command,
    Arguments,
    Pair,
    Family,
    Port,
    Ipv4,
    Ipv6,
};
constexpr std::size_t roleCount = static_cast<std::size_t>(Role::Ipv6) + 1;

struct CallRule;

/// How to read one event type, worked out once.
struct Binding {
    Meaning meaning = Meaning::None;
    Tally tally = Tally::None;
    /// What Role::Number counts.
    Numbering numbering = Numbering::None;
    /// Of a handler.
    Mode mode = Mode::Unknown;
    WakeReason reason = WakeReason::Interrupt;
    /// It was written by a tool afterwards, and did not happen on its stream's CPU.
    bool placeless = false;
    /// Its Role::SubjectTid is the thread on its CPU.
    bool namesOwnThread = false;
    /// Tracers differ on whether Role::Flags of a disk request is text or a mask.
    bool flagsAreText = false;
    /// What to add to its priorities to reach the kernel's own scale.
    std::int8_t priorityOffset = 0;
    Topics topics;
    /// The call or handler, where the type alone tells it.
    NameId name = NameId::None;
    const CallRule* call = nullptr;
    /// Of a switch, if the trace says what the bits of its Role::Code mean.
    std::optional<StateBits> stateBits;
    /// Indexes into the type's fields.
    std::array<std::int16_t, roleCount> fields;

    Binding() { fields.fill(-1); }

    bool has(Role role) const { return fields[raw(role)] >= 0; }
    std::size_t field(Role role) const { return static_cast<std::size_t>(fields[raw(role)]); }
    /// It begins something that a later event ends.
    bool begins() const {
        return meaning == Meaning::CallEntry || meaning == Meaning::HandlerEntry || meaning == Meaning::DiskIssue ||
               meaning == Meaning::TimerEntry || meaning == Meaning::FunctionEntry;
    }
    /// Its arguments name files, which only the state can tell.
    bool usesDescriptors() const {
        return meaning == Meaning::CallEntry && (has(Role::Descriptor) || has(Role::OtherDescriptor));
    }
};

} // namespace weft
