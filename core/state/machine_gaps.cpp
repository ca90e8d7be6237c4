#include "core/state/machine.hpp"

namespace weft {

void Machine::expectStream() {
    ++cpu_->absentStreams;
}

void Machine::showCoverage() {
    const bool uncovered = cpu_->absentStreams > 0 || (!host_->started && records(Topic::Switches));
    if (host_->started && records(Topic::Switches))
        show(*cpu_);
    showRow({RowKind::Gaps, raw(cpu_->id)}, cpu_->losses > 0 ? RowState::Lost
                                            : uncovered      ? RowState::Uncovered
                                                             : RowState::Absent);
}

void Machine::startHost() {
    host_->started = true;
}

void Machine::apply(const GapEdge& edge) {
    const int step = edge.begins ? 1 : -1;
    const bool switches = edge.topics.has(Topic::Switches);
    if (edge.isLoss) {
        cpu_->losses += step;
        cpu_->switchLosses += switches ? step : 0;
    } else if (switches) {
        cpu_->absentStreams += step;
    }
    if (position_ != Position{0})
        showCoverage();

    // At both edges: what other CPUs told during the gap may have been overtaken on this one.
    if (edge.topics.has(Topic::UserCalls) && edge.isLoss) {
        const Thread* running = state_.runningOn(*cpu_);
        for (const Thread& thread : state_.threads)
            if (thread.alive && thread.host == hostId_ && (&thread == running || !thread.isRunning()))
                dropUserCalls(thread.id);
    }
    if (host_->started) {
        forgetThreads(edge.topics);
        forgetResources(edge.topics);
    }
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
            if (thread.files != FileTableId::None)
                filesOf(thread).entries.clear();
        }
        if (topics.has(Topic::Lifecycle))
            thread.watched = false;
        const bool mayBeWoken = topics.has(Topic::Wakeups) && thread.status != Status::Runnable;
        if (!cpu && (topics.has(Topic::Switches) || mayBeWoken)) {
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
    if (topics.has(Topic::Disks)) {
        for (auto& [device, disk] : host_->disks) {
            disk.queued.clear();
            if (!std::exchange(disk.inFlight, {}).empty())
                showRow({RowKind::Disk, raw(hostId_), device}, RowState::Unknown);
        }
    }
}

} // namespace weft
