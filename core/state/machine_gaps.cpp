#include "core/base/errors.hpp"
#include "core/state/machine.hpp"

namespace weft {

bool Machine::isFollowed(const Thread& thread) const {
    return std::ranges::binary_search(followed_, HostTid{hostId_, thread.tid});
}

void Machine::apply(const Note& note) {
    if (raw(note.host) >= state_.hosts.size())
        throw IndexDamaged();
    at(note.at.time, note.at.position, note.host, note.cpu);
    switch (note.kind) {
    case Note::Kind::Coverage: return setCoverage(note.coverage);
    case Note::Kind::Gap: return setGap(note.gap);
    case Note::Kind::Runs:
        if (note.thread.tid == unknownTid)
            forgetCurrent();
        else if (cpu_->switchesAreSeen())
            confirmCurrent(note.thread);
        return;
    default: break;
    }

    Thread* thread = find(note.thread.tid);
    if (!thread || thread->isRunning() || thread->status == Status::Zombie)
        return;
    if (note.kind == Note::Kind::WokenAlready) {
        makeRunnable(*thread);
    } else if (note.kind == Note::Kind::WokenUnseen) {
        setStatus(*thread, Status::Unknown);
    } else if (!cpuRunning(*thread)) {
        forgetMode(*thread);
        forgetFiles(*thread);
        loseSightOf(*thread);
    }
    thread->isDoubted = thread->status == Status::Unknown;
}

void Machine::setCoverage(const Coverage& next) {
    Topics ending = coverage().topics.without(next.topics);
    if (records(Topic::Switches) && next.reach < coverage().reach)
        ending.add(Topic::Switches);
    if (coverage().has(Subtopic::AllCalls) && !next.has(Subtopic::AllCalls))
        ending.add(Topic::Syscalls);
    for (Cpu& cpu : host_->cpus) {
        if (cpu.id == CpuId::None || ending.empty())
            continue;
        cpu_ = &cpu;
        forgetThreads(ending);
        forgetResources(ending);
    }
    host_->coverage = next;
}

void Machine::setGap(const CpuGap& gap) {
    const CpuGap before = std::exchange(cpu_->gap, gap);
    if (gap.look != before.look)
        showRow({RowKind::Gaps, raw(cpu_->id)}, gap.look);
    if (gap.losesOthers != before.losesOthers)
        showRow({RowKind::OtherLosses, raw(cpu_->id)}, gap.losesOthers ? RowState::Lost : RowState::Absent);

    // At both edges: what other CPUs told during the gap may have been overtaken on this one.
    Topics topics = gap.missing.without(before.missing);
    topics.add(before.missing.without(gap.missing));
    if (topics.has(Topic::UserCalls)) {
        const Thread* running = state_.runningOn(*cpu_);
        for (const Thread& thread : state_.threads)
            if (thread.alive && thread.host == hostId_ && (&thread == running || !thread.isRunning()))
                dropUserCalls(thread.id);
    }
    if (!topics.without({Topic::UserCalls}).empty()) {
        forgetThreads(topics);
        forgetResources(topics);
    }
    if (records(Topic::Switches))
        show(*cpu_);
}

void Machine::loseSightOf(Thread& thread) {
    thread.waker = {};
    // Its last switch may be among the missing, and nothing else would end it.
    if (thread.exited && thread.isKnown())
        die(thread, true);
    else
        setStatus(thread, Status::Unknown);
}

void Machine::forgetFiles(Thread& thread) {
    if (thread.files != FileTableId::None)
        filesOf(thread) = {};
}

void Machine::forgetMode(Thread& thread) {
    unwind(thread, 1);
    settle(thread);
    const bool inKernel = thread.kind == ThreadKind::Kernel || thread.kind == ThreadKind::Idle;
    thread.top() = {.mode = inKernel ? Mode::Kernel : Mode::Unknown, .status = thread.status, .changed = now_};
    thread.call = {};
    thread.waitsForIo = false;
    show(thread);
}

void Machine::forgetThreads(Topics topics) {
    if (topics.has(Topic::Switches))
        vacate(*cpu_);
    else if (topics.has(Topic::Irqs) || topics.has(Topic::SoftIrqs) || topics.has(Topic::Faults))
        dropFrames(current(), {Mode::Trap, Mode::Irq, Mode::SoftIrq});

    // Any thread that was not busy on another CPU may have run on this one, or been woken from it.
    for (Thread& thread : state_.threads) {
        const Cpu* cpu = thread.alive && thread.host == hostId_ ? cpuRunning(thread) : cpu_;
        if (!thread.alive || thread.host != hostId_ || (cpu && cpu != cpu_))
            continue;
        if (thread.status == Status::Zombie) {
            // Its free may be among the missing, and nothing else would end it.
            if (topics.has(Topic::Lifecycle))
                retire(thread);
            continue;
        }
        if (topics.has(Topic::Syscalls)) {
            forgetMode(thread);
            forgetFiles(thread);
        }
        if (topics.has(Topic::Lifecycle))
            thread.watched = false;
        const bool mayBeWoken = topics.has(Topic::Wakeups) && thread.status != Status::Runnable;
        if (!cpu && topics.has(Topic::Switches)) {
            loseSightOf(thread);
        } else if (!cpu && mayBeWoken) {
            setStatus(thread, Status::Unknown);
            thread.waker = {};
        }
    }
}

void Machine::forgetResources(Topics topics) {
    if (topics.has(Topic::SoftIrqs))
        for (Cpu::SoftIrq& softIrq : cpu_->softIrqs)
            if (const NameId name = std::exchange(softIrq, {}).pending; name != NameId::None)
                showRow({RowKind::SoftIrq, raw(cpu_->id), raw(name)}, RowState::Absent);
    // Any CPU can set another's frequency.
    for (Cpu& cpu : host_->cpus)
        if (topics.has(Topic::Power) && std::exchange(cpu.frequencyKHz, 0) != 0)
            showRow({RowKind::Frequency, raw(cpu.id)}, RowState::Unknown);
    if (topics.has(Topic::Power) && cpu_->idleLevel >= 0)
        setIdleLevel(-1);
    if (topics.has(Topic::Timers))
        host_->timers.clear();
    if (topics.has(Topic::Disks)) {
        for (auto& [device, disk] : host_->disks) {
            disk.queued.clear();
            if (!std::exchange(disk.inFlight, {}).empty())
                showRow({RowKind::Disk, raw(hostId_), device}, RowState::Unknown);
        }
    }
}

} // namespace weft
