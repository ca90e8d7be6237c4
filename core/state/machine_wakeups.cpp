#include "core/state/machine.hpp"

namespace weft {

namespace {

/// From a handler's exit event to the wake-ups that the kernel sends on its way out of the interrupt.
constexpr Duration longestWayOut = std::chrono::microseconds(500);

} // namespace

Waker Machine::currentWaker(Mode context) {
    const Thread& thread = current();
    const Frame& top = thread.top();
    // The events that would tell a handler from the thread under it are missing.
    if (cpu_->gap.missing.hasAny({Topic::Irqs, Topic::SoftIrqs}))
        return {.sent = now_, .cpu = cpu_->id};
    Waker waker{.sent = now_, .cpu = cpu_->id, .thread = thread.id, .reason = top.reason};
    waker.timerDelay = top.reason == WakeReason::Timer ? cpu_->timerDelay : std::nullopt;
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

Waker Machine::wakerOf(const Thread& thread, const Wake& wake) {
    const Thread& running = current();
    if (thread.duty == Duty::None || running.top().mode >= Mode::Irq || running.duty == Duty::Irq)
        return currentWaker(wake.context);

    // A thread that does handlers' work is woken after the handler's exit event, while that still holds the CPU.
    const bool isAskedByThread = thread.duty != Duty::Irq && running.isKnown() &&
                                 std::ranges::count(cpu_->softIrqs, running.id, &Cpu::SoftIrq::raiser) > 0;
    if (isAskedByThread)
        return currentWaker(wake.context);
    Waker waker = currentWaker(wake.context == Mode::Unknown ? Mode::Irq : wake.context);
    if (const Cpu::EndedHandler& last = cpu_->lastHandler; last.end >= now_ - longestWayOut) {
        waker.mode = last.mode;
        waker.handler = last.name;
        waker.reason = last.reason;
    }
    return waker;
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
    if (thread.woken && thread.status == Status::Runnable && wake.stage != Wake::Stage::Complete && !wake.isNewThread)
        setStatus(thread, Status::Unknown);
    const bool waits = waitsForWakeup(thread.status) || (thread.status == Status::Unknown && !cpuRunning(thread));

    if (wake.stage != Wake::Stage::Arrived || wake.isNewThread) {
        thread.waker = wakerOf(thread, wake);
    } else if (thread.waker.sent == unknownTime) {
        // On its target CPU a wake-up may be the far end of one that another CPU sent. It is if that CPU does nothing
        // that wakes threads.
        const Thread& running = current();
        const bool wakesNobody = running.depth == 1 && running.top().reason == WakeReason::Unknown &&
                                 (running.kind == ThreadKind::Idle || running.top().mode == Mode::User);
        const bool isRelayed = wake.target == cpu_->id && wakesNobody && wake.context != Mode::SoftIrq;
        thread.waker =
            isRelayed || coverage().has(Subtopic::WakeSendings) ? Waker{.sent = now_} : wakerOf(thread, wake);
    }
    // Until it arrives, a wake-up names the CPU that its thread last ran on, and only a migration would tell of
    // another.
    if (thread.status != Status::Runnable)
        thread.queue =
            wake.stage == Wake::Stage::Arrived || coverage().has(Subtopic::Migrations) ? wake.target : CpuId::None;

    // One that is sent to a thread on its way to sleep may still end that sleep, as a note then says.
    if (arrived && waits)
        makeRunnable(thread);
    else if (wake.stage == Wake::Stage::Arrived || (arrived && !thread.isRunning()))
        thread.waker = {};
}

} // namespace weft
