#include "core/state/bindings/translator.hpp"

#include "core/state/bindings/call_rules.hpp"
#include "core/state/bindings/disk_events.hpp"

namespace weft {

namespace {

constexpr std::uint32_t initialPidNamespace = 0xEFFFFFFC;

std::int16_t priorityOf(const BoundEvent& event, Role role) {
    return event.has(role) ? static_cast<std::int16_t>(event.integer(role) + event.binding.priorityOffset)
                           : unknownPriority;
}

LocalIds localIds(const BoundEvent& event, Role vtid, Role vpid, Role pidNamespace) {
    LocalIds ids{event.tid(vtid), event.tid(vpid), static_cast<std::uint32_t>(event.integer(pidNamespace))};
    if (event.has(Role::Level))
        ids.contained = event.integer(Role::Level) > 0;
    else if (ids.pidNamespace != 0)
        ids.contained = ids.pidNamespace != initialPidNamespace;
    return ids;
}

/// perf and ftrace do not tell a 32-bit program's calls from others, but its addresses do: they all fit into 32 bits,
/// and those of its stack and libraries lie just below 4 GB.
std::optional<CallNumbers> callNumbersOf(const IntegerList& arguments) {
    const auto anyIn = [&](std::uint64_t low, std::uint64_t high) {
        return std::ranges::any_of(arguments, [&](std::uint64_t value) { return value >= low && value < high; });
    };
    if (anyIn(std::uint64_t{1} << 32, std::uint64_t{1} << 56))
        return CallNumbers::Native;
    return anyIn(0xE000'0000, 0xFFFF'0000) ? std::optional(CallNumbers::Of32Bits) : std::nullopt;
}

} // namespace

Mention Translator::ownThread(const BoundEvent& event, NameTable& names) {
    if (!event.binding.namesOwnThread)
        return {.tid = event.tid(Role::OwnTid)};
    if (event.binding.meaning == Meaning::Exec)
        return {.tid = event.tid(event.has(Role::OtherTid) ? Role::OtherTid : Role::SubjectTid)};
    return {.tid = event.tid(Role::SubjectTid), .name = names.intern(event.text(Role::Name))};
}

const Thread* Translator::confirmThread(const BoundEvent& event) {
    Mention own{
        .tid = event.tid(Role::OwnTid), .name = names_.text(event, Role::OwnName), .pid = event.tid(Role::OwnPid)};
    if (event.binding.namesOwnThread) {
        const Mention named = mention(event);
        if (event.binding.meaning == Meaning::Exec)
            machine_->changeTid(event.tid(Role::OtherTid), named.tid);
        own = {named.tid, named.name == NameId::None ? own.name : named.name, named.priority,
               named.pid == unknownTid && own.tid == named.tid ? own.pid : named.pid};
    }
    if (own.tid < 0 && !machine_->records(Topic::Switches) && event.tid(Role::OwnVtid) > 0) {
        own.tid = event.tid(Role::OwnVtid);
        own.pid = event.tid(Role::OwnVpid);
    }
    if (own.tid < 0) {
        if (machine_->switchesTellThread())
            machine_->mention({.tid = machine_->current().tid, .name = own.name});
        else
            machine_->forgetCurrent();
    } else if (const Thread* leaver = event.binding.meaning == Meaning::None ? machine_->leaver(own.tid) : nullptr) {
        return leaver;
    } else {
        machine_->confirmCurrent(own);
        if (machine_->current().name == NameId::None)
            useSavedName(event, own.tid);
        if (event.has(Role::Arguments) && machine_->current().callNumbers != CallNumbers::Native)
            if (const std::optional<CallNumbers> numbers = callNumbersOf(integersIn(event.text(Role::Arguments))))
                machine_->learnCallNumbers(*numbers);
    }
    return &machine_->current();
}

void Translator::useSavedName(const BoundEvent& event, Tid tid) {
    const auto& saved = *event.stream.profile->savedThreadNames;
    if (const auto name = saved.find(tid); name != saved.end())
        machine_->mention({.tid = tid, .name = names_.table().intern(name->second)});
}

const Thread* Translator::attributeCopy(const BoundEvent& event) {
    if (!event.stream.profile->isKernel)
        return attribute(event);
    const Tid tid = event.tid(event.binding.namesOwnThread ? Role::SubjectTid : Role::OwnTid);
    const Thread* leaver = machine_->leaver(tid);
    const Thread* thread = leaver ? leaver : &machine_->current();
    return thread->isKnown() && (tid < 0 || tid == thread->tid) ? thread : nullptr;
}

const Thread* Translator::userThread(const BoundEvent& event) {
    return machine_->userThread(localIds(event, Role::OwnVtid, Role::OwnVpid, Role::OwnNamespace),
                                names_.text(event, Role::OwnName));
}

Mention Translator::mention(const BoundEvent& event) {
    return {event.tid(Role::SubjectTid), names_.text(event, Role::Name), priorityOf(event, Role::Priority),
            event.tid(Role::Pid)};
}

Mention Translator::otherMention(const BoundEvent& event) {
    return {event.tid(Role::OtherTid), names_.text(event, Role::OtherName), priorityOf(event, Role::OtherPriority),
            event.tid(Role::OtherPid)};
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
              .target = event.cpuNumbered(event.integer(Role::Cpu, -1)),
              .context = flags & inHardIrq   ? Mode::Irq
                         : flags & inSoftIrq ? Mode::SoftIrq
                                             : Mode::Unknown};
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
    const std::optional<Status> status = dumpedStatusOf(event);
    if (!status)
        return;
    const std::int64_t kind = event.integer(Role::Kind, -1);
    machine_->dumpThread({.thread = mention(event),
                          .ppid = event.tid(Role::Ppid),
                          .kind = kind == 0   ? ThreadKind::User
                                  : kind == 1 ? ThreadKind::Kernel
                                              : ThreadKind::Unknown,
                          .status = *status,
                          .ids = localIds(event, Role::Vtid, Role::Vpid, Role::Namespace),
                          .fileTable = static_cast<std::uint64_t>(event.integer(Role::Table))});
}

void Translator::enterCall(const BoundEvent& event) {
    const EventNames::Named named = names_.entered(event, numberingOf(event.binding, &machine_->current()));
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
    CallExit exit{.name = event.binding.name, .result = event.optional(Role::Result)};
    if (event.has(Role::Family))
        exit.peer = names_.peer(event);
    if (event.has(Role::Pair))
        if (const IntegerList pair = integersIn(event.text(Role::Pair)); pair.size() == 2)
            exit.pair = {static_cast<std::int32_t>(pair[0]), static_cast<std::int32_t>(pair[1])};
    machine_->apply(exit);
}

void Translator::diskEvent(const BoundEvent& event) {
    if (std::optional<DiskEvent> request = diskEventOf(event)) {
        request->name = names_.numbered(event, Numbering::Disk, request->device);
        machine_->apply(*request);
    }
}

void Translator::timerEvent(const BoundEvent& event) {
    const auto address = static_cast<std::uint64_t>(event.integer(Role::Address));
    const Duration time(event.integer(Role::Time));
    if (event.binding.meaning == Meaning::TimerStart)
        machine_->armTimer({address, time});
    else if (event.binding.meaning == Meaning::TimerCancel)
        machine_->dequeueTimer(address);
    else
        machine_->enterTimer(address, event.has(Role::Time) ? std::optional(time) : std::nullopt);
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
    case Meaning::Switch: return machine.apply(Switch{otherMention(event), departureOf(event)});
    case Meaning::WakeSent: return wake(event, Wake::Stage::Sent);
    case Meaning::WakeArrived:
    case Meaning::WakeNew: return wake(event, Wake::Stage::Arrived);
    case Meaning::WakeComplete: return wake(event, Wake::Stage::Complete);
    case Meaning::Migrate: return machine.migrate(mention(event), event.cpuNumbered(event.integer(Role::Cpu, -1)));
    case Meaning::Mention: return machine.mention(mention(event));
    case Meaning::Rename:
        if (event.has(Role::SubjectTid))
            return machine.rename(mention(event));
        return machine.rename(names_.text(event, Role::OtherName), names_.text(event, Role::Name));
    case Meaning::Fork: return fork(event);
    case Meaning::NewTask: return machine.prepareFork(interpretCloneFlags(event.integer(Role::Flags)));
    case Meaning::KernelThread: return machine.markKernelThread(event.tid(Role::SubjectTid));
    case Meaning::Exec: return exec(event);
    case Meaning::Exit: return machine.exitThread();
    case Meaning::Free: return machine.freeThread(event.tid(Role::SubjectTid));
    case Meaning::Brand: return machine.brand(names_.text(event, Role::Name));
    case Meaning::DumpBegins:
    case Meaning::DumpEnds: return machine.endDump();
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
    case Meaning::TimerStart:
    case Meaning::TimerCancel:
    case Meaning::TimerEntry: return timerEvent(event);
    case Meaning::TimerExit: return machine.leaveTimer();
    case Meaning::PacketArrives: return machine.receivePacket();
    case Meaning::IoWaitBegins:
    case Meaning::IoWaitEnds: return machine.waitForIo(event.binding.meaning == Meaning::IoWaitBegins);
    case Meaning::DiskInsert:
    case Meaning::DiskIssue:
    case Meaning::DiskRequeue:
    case Meaning::DiskComplete: return diskEvent(event);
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
