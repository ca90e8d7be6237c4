#include "core/state/machine.hpp"

namespace weft {

namespace {

bool waitsForWakeup(Status status) {
    return status == Status::Sleeping || status == Status::Blocked || status == Status::Stopped ||
           status == Status::Forked;
}

} // namespace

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

Waker Machine::currentWaker(Mode context) {
    const Thread& thread = current();
    const Frame& top = thread.top();
    // The events that would tell a handler from the thread under it are missing.
    if (cpu_->gap.missing.hasAny({Topic::Irqs, Topic::SoftIrqs}))
        return {.sent = now_, .cpu = cpu_->id};
    Waker waker{.sent = now_, .cpu = cpu_->id, .thread = thread.id, .reason = top.reason};
    if (top.mode == Mode::Irq || (top.mode == Mode::SoftIrq && context != Mode::Irq)) {
        waker.mode = top.mode;
        waker.handler = top.name;
        waker.device = top.object;
        waker.raiser = top.mode == Mode::SoftIrq ? cpu_->raiser : ThreadId::None;
    } else if (context != Mode::Unknown || thread.kind == ThreadKind::Idle) {
        // A handler whose entry was not recorded. The idle task wakes nobody by itself.
        waker.mode = context == Mode::Unknown ? Mode::Irq : context;
        if (waker.reason == WakeReason::Unknown || top.mode == Mode::SoftIrq)
            waker.reason = WakeReason::Interrupt;
        waker.device = waker.reason == WakeReason::Disk ? top.object : NameId::None;
    } else if (waker.reason == WakeReason::Disk) {
        waker.device = top.object;
    } else if (waker.reason == WakeReason::Timer && thread.kind != ThreadKind::Kernel) {
        waker.mode = Mode::Irq;
    } else if (waker.reason == WakeReason::Unknown && thread.isKnown()) {
        waker.reason = WakeReason::Thread;
    }
    return waker;
}

void Machine::makeRunnable(Thread& thread) {
    if (journal_) {
        const Frame* call = thread.syscall();
        WakeRecord record{
            thread.id,   call ? call->name : NameId::None, call ? call->object : NameId::None, thread.priority, now_,
            thread.waker};
        if (record.waker.sent == unknownTime)
            record.waker.sent = now_;
        journal_->wakeups.push_back(record);
    }
    thread.waker = {};
    if (records(Topic::Switches)) {
        setStatus(thread, seesReturn(thread, Status::Runnable) ? Status::Runnable : Status::Unknown);
        thread.woken = thread.status == Status::Runnable;
    }
}

void Machine::apply(const Wake& wake) {
    if (wake.thread.tid <= 0)
        return;
    if (const Thread* dead = find(wake.thread.tid); dead && dead->status == Status::Zombie && !wake.isNewThread)
        return;
    Thread& thread = obtain(wake.thread);
    thread.watched = true;
    const bool arrived = wake.stage != Wake::Stage::Sent || !coverage().has(Subtopic::WakeArrivals);
    // One that was woken has run since, or it could not be woken again.
    if (thread.woken && thread.status == Status::Runnable && wake.stage != Wake::Stage::Complete)
        setStatus(thread, Status::Unknown);
    const bool waits = waitsForWakeup(thread.status) || (thread.status == Status::Unknown && !cpuRunning(thread));

    // An interrupt wakes its handler's thread after the handler's exit event, while it still holds the CPU.
    const auto servesIrq = [&](const Thread& any) { return names_->text(any.name).starts_with("irq/"); };
    const Mode context =
        wake.context == Mode::Unknown && servesIrq(thread) && !servesIrq(current()) ? Mode::Irq : wake.context;

    if (wake.stage != Wake::Stage::Arrived || wake.isNewThread) {
        thread.waker = currentWaker(context);
    } else if (thread.waker.sent == unknownTime) {
        // On its target CPU a wake-up may be the far end of one that another CPU sent.
        const bool isIdle = !current().isKnown() || current().kind == ThreadKind::Idle;
        const bool relayed =
            coverage().has(Subtopic::WakeSendings) ||
            (wake.target == cpu_->id && isIdle && current().depth == 1 && wake.context != Mode::SoftIrq);
        thread.waker = relayed ? Waker{.sent = now_} : currentWaker(context);
    }

    // One that is sent to a thread on its way to sleep may still end that sleep, as a note then says.
    if (arrived && waits)
        makeRunnable(thread);
    else if (wake.stage == Wake::Stage::Arrived || (arrived && !thread.isRunning()))
        thread.waker = {};
}

void Machine::waitForIo(bool waits) {
    current().waitsForIo = waits;
}

} // namespace weft
