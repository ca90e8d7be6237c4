#include "core/state/machine.hpp"

namespace weft {

void Machine::putOnCpu(Thread& thread, bool staysInSight) {
    if (Cpu* other = cpuRunning(thread); other && other != cpu_)
        vacate(*other);
    cpu_->current = thread.slot;
    cpu_->switchedIn = unknownTime;
    thread.cpu = cpu_->id;
    thread.waker = {};
    if (thread.isKnown() && records(Topic::Switches))
        setStatus(thread, !staysInSight ? Status::Unknown : thread.exited ? Status::Exiting : Status::Running);
    for (const Frame& frame : thread.stack())
        showHandler(*cpu_, frame, true);
    show(*cpu_);
}

void Machine::noteLeaver(const Thread& thread) {
    cpu_->leaver = thread.slot;
    cpu_->leaverId = thread.id;
    cpu_->left = now_;
}

void Machine::vacate(Cpu& cpu) {
    Thread& thread = state_.threads[cpu.current];
    // If switches are recorded and one is missing, so may be anything else that the thread did.
    if (records(Topic::Switches))
        forgetMode(thread);
    else
        dropFrames(thread, {Mode::Trap, Mode::Irq, Mode::SoftIrq});
    setStatus(thread, Status::Unknown);
    cpu.current = cpu.standIn;
    cpu.switchedIn = unknownTime;
    show(cpu);
}

Status Machine::statusAfter(const Thread& thread, Departure departure) const {
    if (thread.kind == ThreadKind::Idle)
        return Status::Runnable;
    switch (departure) {
    case Departure::Preempted: return Status::Runnable;
    case Departure::Sleeps: return Status::Sleeping;
    case Departure::Blocks: return Status::Blocked;
    case Departure::Stops: return Status::Stopped;
    case Departure::Dies:
    case Departure::DiesAndIsReaped: return Status::Zombie;
    case Departure::LikelyDies:
        return thread.exited || !thread.watched || !coverage().has(Subtopic::Exits) ? Status::Zombie : Status::Sleeping;
    case Departure::LikelySleeps: return thread.exited ? Status::Zombie : Status::Sleeping;
    case Departure::PreemptedOrIdle: return thread.kind == ThreadKind::User ? Status::Runnable : Status::Unknown;
    case Departure::Unknown: break;
    }
    return Status::Unknown;
}

void Machine::apply(const Switch& change) {
    Thread& from = current();
    Thread& to = obtain(change.to);
    const Status status = statusAfter(from, change.departure);
    if (journal_)
        journal_->switches.push_back({now_, cpu_->id, from.id, to.id, status == Status::Runnable,
                                      to.cpu != CpuId::None && to.cpu != cpu_->id, from.priority, to.priority});
    if (&from == &to)
        return;
    if (from.isKnown() && from.kind != ThreadKind::Idle && cpu_->switchedIn != unknownTime)
        noteSpan(SpanKind::Timeslice, from.id, from.name, cpu_->switchedIn);

    // No interrupt survives a switch. A trap can, and on a real-time kernel so can a softirq.
    if (from.top().mode >= Mode::Trap) {
        dropFrames(from, {Mode::Irq});
        if (!from.isKnown() || from.kind == ThreadKind::Idle)
            forgetMode(from);
        for (const Frame& frame : from.stack())
            showHandler(*cpu_, frame, false);
    }
    if (from.depth == 1) {
        from.top().reason = WakeReason::Unknown;
        from.top().object = NameId::None;
    }
    cpu_->current = cpu_->standIn;
    noteLeaver(from);
    cpu_->lastHandler = {};
    from.queue = cpu_->id;
    if (from.isKnown() && status == Status::Zombie)
        die(from, change.departure == Departure::DiesAndIsReaped);
    else if (from.isKnown())
        setStatus(from, seesReturn(from, status) ? status : Status::Unknown);

    if (to.woken && to.status == Status::Runnable)
        noteSpan(SpanKind::Wakeup, to.id, to.name, to.since);
    else if (to.waker.sent != unknownTime && waitsForWakeup(to.status) && coverage().has(Subtopic::WakeArrivals))
        makeRunnable(to);
    const bool staysInSight = follows(to) && cpu_->switchesAreSeen();
    putOnCpu(to, staysInSight);
    if (staysInSight) {
        cpu_->switchedIn = now_;
    } else {
        cpu_->current = cpu_->standIn;
        forgetResources({Topic::SoftIrqs});
        show(*cpu_);
    }
}

bool Machine::seesReturn(const Thread& thread, Status status) const {
    if (coverage().reach != Reach::OwnEvents)
        return follows(thread);
    // Only its next event shows that it is back, which comes at once if it has a call to leave.
    return waitsForWakeup(status) && thread.syscall();
}

void Machine::migrate(const Mention& mention, CpuId destination) {
    if (Thread* thread = find(mention.tid)) {
        learn(*thread, mention);
        thread->queue = destination;
        show(*thread);
    }
}

void Machine::waitForIo(bool waits) {
    current().waitsForIo = waits;
}

} // namespace weft
