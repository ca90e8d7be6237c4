#include "core/state/bindings/kernel_names.hpp"
#include "core/state/machine.hpp"

namespace weft {

Thread* Machine::find(Tid tid) {
    const auto found = host_->slotByTid.find(tid);
    return found == host_->slotByTid.end() ? nullptr : &state_.threads[found->second];
}

Thread& Machine::create(Tid tid, ThreadKind kind, bool onlyLocalIds) {
    Thread& thread = allocate();
    thread.id = ThreadId{state_.threadsSeen++};
    thread.tid = tid;
    thread.onlyLocalIds = onlyLocalIds;
    learnKind(thread, kind);
    state_.index(thread);
    noteIdentity(thread);
    show(thread);
    return thread;
}

Thread& Machine::obtain(const Mention& mention) {
    if (mention.tid < 0)
        return state_.threads[cpu_->standIn];
    Thread* thread = nullptr;
    if (mention.tid == 0) {
        if (cpu_->idleTask == noSlot)
            cpu_->idleTask = create(0, ThreadKind::Idle).slot;
        thread = &state_.threads[cpu_->idleTask];
    } else if (thread = find(mention.tid); thread && thread->status == Status::Zombie) {
        // The dead do not run: the TID has been given out again, in a trace without forks.
        retire(*thread);
        thread = &create(mention.tid);
        thread->tidSince = now_;
        noteIdentity(*thread);
    } else if (!thread) {
        thread = &create(mention.tid);
    }
    learn(*thread, mention);
    return *thread;
}

void Machine::learn(Thread& thread, const Mention& mention) {
    if (!thread.isKnown())
        return;
    if (mention.priority != unknownPriority)
        thread.priority = mention.priority;
    if (mention.name != NameId::None && mention.name != thread.name) {
        thread.name = mention.name;
        const std::string_view name = names_->text(thread.name);
        thread.duty = thread.kind == ThreadKind::User ? Duty::None : dutyOf(name);
        noteIdentity(thread);
        if (thread.kind == ThreadKind::Unknown && isKernelThreadName(name))
            learnKind(thread, ThreadKind::Kernel);
    }
    if (thread.pid == unknownTid)
        learnPid(thread, mention.pid);
}

void Machine::learnPid(Thread& thread, Tid pid) {
    if (pid <= 0 || thread.pid != unknownTid || !thread.isKnown())
        return;
    thread.pid = pid;
    if (thread.ppid == unknownTid)
        thread.ppid = pid == thread.tid ? thread.creatorPid : thread.creatorPpid;
    noteIdentity(thread);
    if (Thread* leader = pid == thread.tid || thread.onlyLocalIds ? nullptr : find(pid); leader && !leader->exited) {
        learnPid(*leader, pid);
        if (thread.call.sharesFiles.value_or(true)) {
            filesOf(*leader);
            shareFiles(thread, leader->files);
        }
    }
}

void Machine::learnKind(Thread& thread, ThreadKind kind) {
    if (kind == thread.kind || kind == ThreadKind::Unknown || thread.kind == ThreadKind::Idle || !thread.isKnown())
        return;
    thread.kind = kind;
    if (kind == ThreadKind::Idle)
        thread.pid = 0;
    if (kind == ThreadKind::User && thread.frames[0].mode == Mode::Kernel)
        thread.frames[0].mode = Mode::Unknown;
    else if (kind != ThreadKind::User)
        thread.frames[0].mode = Mode::Kernel;
    noteIdentity(thread);
    show(thread);
}

void Machine::learnLocalIds(Thread& thread, const LocalIds& ids) {
    // The first to be told is the innermost namespace. A dump goes on to list the outer ones.
    if (ids.vtid <= 0 || (thread.vtid != unknownTid && thread.vtid != ids.vtid))
        return;
    Identity learnt = thread;
    learnt.vtid = ids.vtid;
    if (learnt.pidNamespace == 0)
        learnt.pidNamespace = ids.pidNamespace;
    if (learnt.vpid == unknownTid && learnt.pidNamespace == (ids.pidNamespace ? ids.pidNamespace : learnt.pidNamespace))
        learnt.vpid = ids.vpid;
    learnt.contained |= ids.contained.value_or(ids.vtid != thread.tid);
    if (learnt == thread)
        return;
    state_.unindex(thread);
    static_cast<Identity&>(thread) = learnt;
    state_.index(thread);
    noteIdentity(thread);
}

void Machine::learnLocalIds(Tid tid, const LocalIds& ids) {
    if (Thread* thread = find(tid))
        learnLocalIds(*thread, ids);
}

void Machine::confirmCurrent(const Mention& mention) {
    Thread& thread = current();
    if (mention.tid < 0)
        return;
    if (thread.tid != mention.tid) {
        // When another thread execs, the leader gets its old TID in exchange, and may make its last switch under that.
        const Thread* named = find(mention.tid);
        if (thread.exited && thread.pid == thread.tid && named && named->pid == thread.pid && !named->exited)
            return;
        if (mayHaveExecedInto(thread, mention.tid)) {
            takeOverTid(thread, mention.tid);
        } else {
            vacate(*cpu_);
            Thread& found = obtain(mention);
            putOnCpu(found, cpu_->switchesAreSeen() && (follows(found) || coverage().reach == Reach::OwnEvents));
        }
    }
    learn(current(), mention);
}

const Thread* Machine::leaver(Tid tid) const {
    // Where no switch shows a thread's return, only the time tells that from its leaving.
    constexpr Duration longestLeaving = std::chrono::milliseconds(1);
    if (cpu_->leaver == noSlot || state_.threads[cpu_->current].tid == tid)
        return nullptr;
    const Thread& thread = state_.threads[cpu_->leaver];
    const bool seesReturns = cpu_->switchesAreSeen() && follows(thread) && coverage().reach != Reach::OwnEvents;
    const bool isLeaving = seesReturns || !thread.alive || now_ - cpu_->left <= longestLeaving;
    return thread.id == cpu_->leaverId && thread.tid == tid && isLeaving ? &thread : nullptr;
}

void Machine::forgetCurrent() {
    if (current().isKnown())
        vacate(*cpu_);
}

Thread& Machine::byLocalIds(const LocalIds& ids) {
    if (ids.contained.value_or(false)) {
        const auto found = host_->slotByLocalTid.find({ids.pidNamespace, ids.vtid});
        Thread& thread = found == host_->slotByLocalTid.end() ? create(ids.vtid, ThreadKind::User, true)
                                                              : state_.threads[found->second];
        if (thread.onlyLocalIds)
            learnPid(thread, ids.vpid);
        return thread;
    }
    // With no namespace to go by, a contained thread that has just left this CPU fits better than the host's own.
    if (!ids.contained && !host_->slotByLocalTid.empty() && cpu_->id != CpuId::None)
        for (Thread& thread : state_.threads)
            if (thread.alive && thread.contained && thread.vtid == ids.vtid && thread.cpu == cpu_->id)
                return thread;
    return obtain({.tid = ids.vtid, .pid = ids.vpid});
}

Thread* Machine::userThread(const LocalIds& ids, NameId name) {
    Thread* thread = &current();
    if (!thread->isKnown() || !thread->isRunning() || thread->kind == ThreadKind::Idle)
        thread = nullptr;
    // The two tracers' clocks can differ by microseconds, so close to a switch the context knows better.
    if (thread && ids.vtid > 0 && ids.vtid != (thread->vtid == unknownTid ? thread->tid : thread->vtid)) {
        const Thread* named = find(ids.vtid);
        if (thread->vtid != unknownTid || thread->kind == ThreadKind::Kernel || (named && named->cpu == cpu_->id))
            thread = nullptr;
    }
    if (!thread && ids.vtid > 0)
        thread = &byLocalIds(ids);
    if (!thread)
        return nullptr;
    learnLocalIds(*thread, ids);
    learnKind(*thread, ThreadKind::User);
    // The tracer caches the name, so the kernel's is fresher.
    if (thread->name == NameId::None || !records(Topic::Switches))
        learn(*thread, {.name = name});
    return thread;
}

void Machine::mention(const Mention& mention) {
    if (Thread* thread = find(mention.tid))
        learn(*thread, mention);
}

void Machine::rename(const Mention& mention) {
    if (mention.tid > 0)
        obtain(mention);
}

void Machine::rename(NameId from, NameId to) {
    // A thread renames itself with prctl or exec, and another of its process by writing to /proc.
    Thread& caller = current();
    const Frame* call = caller.syscall();
    const bool writes = call && caller.call.effect == FileEffect::Write;
    Thread* renamed = caller.name == from || from == NameId::None ? &caller : nullptr;
    if (!call || writes) {
        for (Thread& thread : state_.threads) {
            const bool mayBeKin = thread.pid == caller.pid || thread.pid == unknownTid || caller.pid == unknownTid;
            if (!thread.alive || &thread == &caller || thread.host != hostId_ || thread.name != from || !mayBeKin)
                continue;
            // If several fit, the next switch of the right one tells.
            if (std::exchange(renamed, &thread))
                return;
        }
    }
    if (renamed)
        learn(*renamed, {.name = to});
}

void Machine::brand(NameId name) {
    current().brand = name;
}

void Machine::markKernelThread(Tid tid) {
    if (Thread* thread = find(tid)) {
        dropFrames(*thread, {Mode::Syscall});
        learnKind(*thread, ThreadKind::Kernel);
    }
}

void Machine::dumpThread(const DumpedThread& dumped) {
    if (dumped.thread.tid <= 0)
        return;
    Thread* known = find(dumped.thread.tid);
    Thread& thread = known ? *known : create(dumped.thread.tid);
    if (thread.name == NameId::None)
        learn(thread, {.name = dumped.thread.name});
    if (thread.ppid == unknownTid && dumped.ppid >= 0) {
        thread.ppid = dumped.ppid;
        noteIdentity(thread);
    }
    learnPid(thread, dumped.thread.pid);
    learnLocalIds(thread, dumped.ids);
    // The dump calls everything without an address space a kernel thread, and the dying have none.
    if (thread.kind == ThreadKind::Unknown && !thread.exited && dumped.status != Status::Zombie)
        learnKind(thread, dumped.kind);

    if (dumped.fileTable != 0 && !thread.exited) {
        FileTableId& table = host_->dumpedTables[dumped.fileTable];
        if (state_.fileTables.contains(table)) {
            shareFiles(thread, table);
        } else {
            filesOf(thread);
            table = thread.files;
        }
    }

    // Without switches a dumped status would be shown for ever.
    if (thread.status != Status::Unknown || thread.isDoubted || cpuRunning(thread) || !follows(thread) ||
        coverage().reach == Reach::OwnEvents || !std::ranges::all_of(host_->cpus, &Cpu::switchesAreSeen))
        return;
    const bool mayRunUnseen = std::ranges::any_of(
        host_->cpus, [&](const Cpu& cpu) { return cpu.id != CpuId::None && !state_.runningOn(cpu); });
    if ((dumped.status == Status::Runnable && mayRunUnseen) || (dumped.status == Status::Zombie && !seesFrees()))
        return;
    thread.exited |= dumped.status == Status::Zombie;
    thread.watched |= dumped.status == Status::Sleeping;
    setStatus(thread, dumped.status);
}

} // namespace weft
