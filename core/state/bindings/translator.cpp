#include "core/state/bindings/translator.hpp"

#include "core/state/bindings/call_rules.hpp"

namespace weft {

namespace {

constexpr std::uint32_t initialPidNamespace = 0xEFFFFFFC;

std::int16_t priorityOf(const BoundEvent& event, Role role, int offset) {
    return event.has(role) ? static_cast<std::int16_t>(event.integer(role) + offset) : unknownPriority;
}

LocalIds localIds(const BoundEvent& event, Role vtid, Role vpid, Role pidNamespace) {
    LocalIds ids{event.tid(vtid), event.tid(vpid), static_cast<std::uint32_t>(event.integer(pidNamespace))};
    if (event.has(Role::Level))
        ids.contained = event.integer(Role::Level) > 0;
    else if (ids.pidNamespace != 0)
        ids.contained = ids.pidNamespace != initialPidNamespace;
    return ids;
}

/// Distributions mended the shifted encoding without changing the version. It has no 0, which is otherwise common.
bool blockHasRunnableState(const BoundEvent& event) {
    const Column& states = event.stored.run->columns[event.binding.field(Role::Code)];
    for (std::uint32_t row = 0; row < event.stored.run->items; ++row)
        if (states[row] == 0)
            return true;
    return false;
}

/// perf and ftrace can record one program alone. Then its switches do not form a chain, which the block shows.
std::optional<Tid> unexpectedLeaver(const BoundEvent& event) {
    const Block::Run& switches = *event.stored.run;
    if (!event.stream.profile->mayFollowOneProgram || event.has(Role::OwnCpu) || switches.items < 2)
        return std::nullopt;
    // The block's last switch goes by the one before it.
    const std::uint32_t row = std::min(event.stored.row, switches.items - 2);
    const std::uint64_t leaver = switches.columns[event.binding.field(Role::SubjectTid)][row + 1];
    if (leaver == switches.columns[event.binding.field(Role::OtherTid)][row])
        return std::nullopt;
    return row == event.stored.row ? static_cast<Tid>(leaver) : unknownTid;
}

DiskOperation operationOf(const BoundEvent& event) {
    if (event.has(Role::Kind))
        return event.integer(Role::Kind) & 1 ? DiskOperation::Write : DiskOperation::Read;
    if (event.integer(Role::Size) == 0)
        return DiskOperation::Other;
    if (event.binding.flagsAreText) {
        const std::string_view flags = event.text(Role::Flags).substr(0, 2);
        return flags.find('W') != std::string_view::npos   ? DiskOperation::Write
               : flags.find('R') != std::string_view::npos ? DiskOperation::Read
                                                           : DiskOperation::Other;
    }
    constexpr std::int64_t write = 1;
    constexpr std::int64_t discard = 2;
    constexpr std::int64_t read = 4;
    const std::int64_t flags = event.integer(Role::Flags);
    return flags & discard ? DiskOperation::Other
           : flags & write ? DiskOperation::Write
           : flags & read  ? DiskOperation::Read
                           : DiskOperation::Other;
}

} // namespace

Mention Translator::ownThread(const BoundEvent& event, NameTable& names) {
    if (!event.binding.namesOwnThread)
        return {.tid = event.tid(Role::OwnTid)};
    if (event.binding.meaning == Meaning::Exec)
        return {.tid = event.tid(event.has(Role::OtherTid) ? Role::OtherTid : Role::SubjectTid)};
    return {.tid = event.tid(Role::SubjectTid), .name = names.intern(event.text(Role::Name))};
}

void Translator::confirmThread(const BoundEvent& event) {
    if (!event.stream.profile->isKernel)
        return;
    Mention own{
        .tid = event.tid(Role::OwnTid), .name = names_.text(event, Role::OwnName), .pid = event.tid(Role::OwnPid)};
    if (event.binding.namesOwnThread) {
        const Mention named = mention(event);
        if (event.binding.meaning == Meaning::Exec)
            machine_->changeTid(event.tid(Role::OtherTid), named.tid);
        own = {named.tid, named.name == NameId::None ? own.name : named.name, named.priority,
               named.pid == unknownTid && own.tid == named.tid ? own.pid : named.pid};
    }
    if (own.tid < 0 && !event.stream.switchesTellThread && event.tid(Role::OwnVtid) > 0) {
        own.tid = event.tid(Role::OwnVtid);
        own.pid = event.tid(Role::OwnVpid);
    }
    if (own.tid >= 0)
        machine_->confirmCurrent(own);
    else if (event.stream.switchesTellThread)
        machine_->mention({.tid = machine_->current().tid, .name = own.name});
    else
        machine_->forgetCurrent();
}

const Thread* Translator::userThread(const BoundEvent& event) {
    return machine_->userThread(localIds(event, Role::OwnVtid, Role::OwnVpid, Role::OwnNamespace),
                                names_.text(event, Role::OwnName));
}

Mention Translator::mention(const BoundEvent& event) {
    return {event.tid(Role::SubjectTid), names_.text(event, Role::Name),
            priorityOf(event, Role::Priority, event.stream.profile->priorityOffset), event.tid(Role::Pid)};
}

Mention Translator::otherMention(const BoundEvent& event) {
    return {event.tid(Role::OtherTid), names_.text(event, Role::OtherName),
            priorityOf(event, Role::OtherPriority, event.stream.profile->priorityOffset), event.tid(Role::OtherPid)};
}

Departure Translator::departure(const BoundEvent& event) {
    if (!event.has(Role::Code))
        return Departure::Unknown;
    StateEncoding encoding = event.stream.profile->stateEncoding;
    if (encoding == StateEncoding::Shifted && blockHasRunnableState(event))
        encoding = StateEncoding::Reported;
    return decodeDeparture(event.integer(Role::Code), encoding);
}

void Translator::wake(const BoundEvent& event, Wake::Stage stage) {
    constexpr std::int64_t inHardIrq = 0x08;
    constexpr std::int64_t inSoftIrq = 0x10;
    if (event.integer(Role::Result, 1) == 0)
        return;
    const std::int64_t flags = event.integer(Role::OwnFlags);
    Wake wake{.stage = stage,
              .thread = mention(event),
              .isNewThread = event.binding.meaning == Meaning::WakeNew,
              .onTargetCpu = event.cpuNumbered(event.integer(Role::Cpu, -1)) == machine_->cpu().id,
              .context = flags & inHardIrq   ? Mode::Irq
                         : flags & inSoftIrq ? Mode::SoftIrq
                                             : Mode::Unknown};
    wake.thread.priority = priorityOf(event, Role::Priority, event.stream.profile->wakePriorityOffset);
    machine_->apply(wake);
}

void Translator::fork(const BoundEvent& event) {
    Fork fork{.child = otherMention(event)};
    // From the host's namespace inwards.
    if (const IntegerList vtids = integersIn(event.text(Role::Vtids)); !vtids.empty())
        fork.childIds = {.vtid = static_cast<Tid>(vtids.back()),
                         .pidNamespace = static_cast<std::uint32_t>(event.integer(Role::Namespace)),
                         .contained = vtids.size() > 1};
    machine_->apply(fork);
}

void Translator::exec(const BoundEvent& event) {
    const std::string_view path = event.text(Role::Path);
    machine_->exec(names_.table().intern(path.substr(path.rfind('/') + 1, longestThreadName)));
}

void Translator::dumpThread(const BoundEvent& event) {
    // The dump calls a runnable thread forked. It has one value for sleep, interruptible or not, and 7 for the dead.
    constexpr std::array statuses{Status::Unknown, Status::Runnable, Status::Runnable, Status::Unknown,
                                  Status::Zombie,  Status::Sleeping, Status::Runnable};
    const auto status = static_cast<std::size_t>(event.integer(Role::Code));
    if (status >= statuses.size())
        return;
    const std::int64_t kind = event.integer(Role::Kind, -1);
    machine_->dumpThread({.thread = mention(event),
                          .ppid = event.tid(Role::Ppid),
                          .kind = kind == 0   ? ThreadKind::User
                                  : kind == 1 ? ThreadKind::Kernel
                                              : ThreadKind::Unknown,
                          .status = statuses[status],
                          .ids = localIds(event, Role::Vtid, Role::Vpid, Role::Namespace),
                          .fileTable = static_cast<std::uint64_t>(event.integer(Role::Table))});
}

void Translator::enterCall(const BoundEvent& event) {
    const EventNames::Named named = names_.entered(event);
    CallEntry entry{.name = named.name};
    if (const CallRule* rule = named.call) {
        CallValues values{event.optional(Role::Descriptor), event.optional(Role::OtherDescriptor),
                          event.optional(Role::Flags), event.optional(Role::Command)};
        if (event.has(Role::Arguments)) {
            const IntegerList list = integersIn(event.text(Role::Arguments));
            const auto listed = [&](const CallRule::Argument& argument) {
                const bool isThere = argument.position >= 0 && argument.position < std::ssize(list);
                return isThere ? std::optional(list[argument.position]) : std::nullopt;
            };
            values = {listed(rule->descriptor), listed(rule->other), listed(rule->flags), listed(rule->command)};
        }
        entry.arguments = interpretCall(*rule, values);
        if (rule->effect == FileEffect::Connect)
            entry.arguments.path = names_.peer(event);
        else
            entry.arguments.path =
                rule->opens.empty() ? names_.text(event, Role::Path) : names_.table().intern(rule->opens);
    }
    machine_->apply(entry);
}

void Translator::leaveCall(const BoundEvent& event) {
    CallExit exit{.result = event.optional(Role::Result)};
    if (event.has(Role::Family))
        exit.peer = names_.peer(event);
    if (event.has(Role::Pair))
        if (const IntegerList pair = integersIn(event.text(Role::Pair)); pair.size() == 2)
            exit.pair = {static_cast<std::int32_t>(pair[0]), static_cast<std::int32_t>(pair[1])};
    machine_->apply(exit);
}

void Translator::diskEvent(const BoundEvent& event, DiskEvent::Step step) {
    const auto device = static_cast<std::uint32_t>(event.integer(Role::Device));
    // Commands to a device that is no disk, such as polls of an empty drive, have the number 0.
    if (event.has(Role::Device) && device == 0)
        return;
    const bool isFlush =
        event.integer(Role::Size) == 0 && static_cast<std::int32_t>(event.integer(Role::Address)) == -1;
    if (isFlush && !event.stream.profile->tellsEndOfFlushes)
        return;
    machine_->apply(DiskEvent{step, device, names_.numbered(event, Numbering::Disk, device),
                              static_cast<std::uint64_t>(event.integer(Role::Address)),
                              static_cast<std::uint64_t>(event.integer(Role::Size)), operationOf(event)});
}

void Translator::powerEvent(const BoundEvent& event) {
    // One CPU sets the frequency of all that share its clock.
    machine_->at(event.stored.time, machine_->position(), event.stream.host,
                 event.cpuNumbered(event.integer(Role::Cpu)));
    if (event.binding.meaning == Meaning::Frequency)
        machine_->setFrequency(static_cast<std::uint32_t>(event.integer(Role::Code)));
    else
        machine_->setIdleLevel(static_cast<std::int32_t>(event.integer(Role::Code)));
}

void Translator::userEvent(const BoundEvent& event, const Thread& thread) {
    const auto address = static_cast<std::uint64_t>(event.integer(Role::Address));
    if (event.binding.meaning == Meaning::FunctionEntry) {
        machine_->enterFunction(thread, address);
    } else if (event.binding.meaning == Meaning::FunctionExit) {
        machine_->leaveFunction(thread, address);
    } else {
        const bool relocated = event.integer(Role::Kind, 1) != 0;
        machine_->mapBinary(thread, {address, static_cast<std::uint64_t>(event.integer(Role::Size)),
                                     relocated ? address : 0, names_.text(event, Role::Path)});
    }
}

void Translator::apply(const BoundEvent& event, const Thread* thread) {
    const auto fileCall = [&](FileEffect effect) {
        return CallArguments{.effect = effect, .descriptor = event.tid(Role::Descriptor)};
    };
    Machine& machine = *machine_;
    switch (event.binding.meaning) {
    case Meaning::None:
    case Meaning::BuildId:
    case Meaning::LogLine: return;
    case Meaning::Switch: return machine.apply(Switch{otherMention(event), departure(event), unexpectedLeaver(event)});
    case Meaning::WakeSent: return wake(event, Wake::Stage::Sent);
    case Meaning::WakeArrived:
    case Meaning::WakeNew: return wake(event, Wake::Stage::Arrived);
    case Meaning::WakeComplete: return wake(event, Wake::Stage::Complete);
    case Meaning::Mention: return machine.mention(mention(event));
    case Meaning::Rename: {
        Mention renamed = mention(event);
        renamed.tid = event.has(Role::SubjectTid) ? renamed.tid : machine.current().tid;
        return machine.rename(renamed);
    }
    case Meaning::Fork: return fork(event);
    case Meaning::NewTask: return machine.prepareFork(interpretCloneFlags(event.integer(Role::Flags)));
    case Meaning::KernelThread: return machine.markKernelThread(event.tid(Role::SubjectTid));
    case Meaning::Exec: return exec(event);
    case Meaning::Exit: return machine.exitThread();
    case Meaning::Free: return machine.freeThread(event.tid(Role::SubjectTid));
    case Meaning::Brand: return machine.brand(names_.text(event, Role::Name));
    case Meaning::DumpEdge: return machine.endDump();
    case Meaning::DumpThread: return dumpThread(event);
    case Meaning::DumpLocalIds:
        return machine.learnLocalIds(event.tid(Role::SubjectTid),
                                     localIds(event, Role::Vtid, Role::Vpid, Role::Namespace));
    case Meaning::DumpFile:
        return machine.dumpFile({event.tid(Role::Pid),
                                 static_cast<std::uint64_t>(event.integer(Role::Table)),
                                 {event.tid(Role::Descriptor), names_.text(event, Role::Path),
                                  hasCloseOnExec(event.integer(Role::Flags))}});
    case Meaning::DumpName: return names_.define(event);
    case Meaning::CallEntry: return enterCall(event);
    case Meaning::CallExit: return leaveCall(event);
    case Meaning::FileOpened:
        return machine.applyAtOnce({.effect = FileEffect::Open, .path = names_.text(event, Role::Path)},
                                   event.tid(Role::Descriptor));
    case Meaning::FileClosed: return machine.applyAtOnce(fileCall(FileEffect::Close), 0);
    case Meaning::FileRead: return machine.setCallArguments(fileCall(FileEffect::Read));
    case Meaning::FileWrite: return machine.setCallArguments(fileCall(FileEffect::Write));
    case Meaning::HandlerEntry: {
        const EventNames::Named handler = names_.entered(event);
        return machine.apply(HandlerEntry{event.binding.mode, handler.name, handler.reason,
                                          static_cast<std::uint32_t>(event.integer(Role::Number))});
    }
    case Meaning::HandlerExit: return machine.leaveHandler(event.binding.mode);
    case Meaning::SoftIrqRaise:
        return machine.raiseSoftIrq(static_cast<std::uint32_t>(event.integer(Role::Number)),
                                    names_.entered(event).name);
    case Meaning::TimerEntry:
    case Meaning::TimerExit: return machine.runTimer(event.binding.meaning == Meaning::TimerEntry);
    case Meaning::IoWaitBegins:
    case Meaning::IoWaitEnds: return machine.waitForIo(event.binding.meaning == Meaning::IoWaitBegins);
    case Meaning::DiskInsert: return diskEvent(event, DiskEvent::Step::Insert);
    case Meaning::DiskIssue: return diskEvent(event, DiskEvent::Step::Issue);
    case Meaning::DiskRequeue: return diskEvent(event, DiskEvent::Step::Requeue);
    case Meaning::DiskComplete: return diskEvent(event, DiskEvent::Step::Complete);
    case Meaning::Frequency:
    case Meaning::IdleLevel: return powerEvent(event);
    case Meaning::MapBinary:
    case Meaning::FunctionEntry:
    case Meaning::FunctionExit:
        if (thread)
            userEvent(event, *thread);
    }
}

} // namespace weft
