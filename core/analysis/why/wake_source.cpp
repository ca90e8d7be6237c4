#include "core/analysis/why/wake_source.hpp"

namespace weft {

namespace {

constexpr std::uint32_t offRunQueue = stateBit(RowState::Sleeping) | stateBit(RowState::Blocked) |
                                      stateBit(RowState::IoWait) | stateBit(RowState::Unknown);

Reason reasonOf(WakeReason reason) {
    switch (reason) {
    case WakeReason::Timer: return Reason::Timer;
    case WakeReason::Disk: return Reason::Disk;
    case WakeReason::Network: return Reason::Network;
    case WakeReason::Interrupt: return Reason::Interrupt;
    case WakeReason::Thread:
    case WakeReason::Unknown: break;
    }
    return Reason::Unknown;
}

/// Only a timer or a signal ends it.
bool isSleepCall(std::string_view call) {
    return call.find("nanosleep") != std::string_view::npos;
}

/// An exit or an exec ends the other threads of its process by a signal.
bool sendsSignals(std::string_view call, bool withinProcess) {
    return call.ends_with("kill") || call.ends_with("sigqueueinfo") || call.ends_with("send_signal") ||
           (withinProcess && (call == "exit_group" || call.starts_with("exec")));
}

bool showsTimers(const Coverage& host) {
    return host.has(Tally::TimerTick) || host.has(Topic::Timers);
}

/// Without the handlers' own events, a wake-up from one looks like the act of the thread that it interrupted.
bool wasInterrupted(const Index& index, const Coverage& host, RowCursors& rows, const WakeRecord& wake) {
    if (showsTimers(host))
        return false;
    const RowValue doing = rows.at(index, RowKey::of(wake.waker.thread), wake.waker.sent - Duration(1)).value;
    if (doing.state == RowState::User)
        return true;
    const ThreadTable& threads = index.tables.threads;
    const bool withinProcess = threads[wake.woken].identity.pid == threads[wake.waker.thread].identity.pid;
    return isSleepCall(index.names.text(wake.call)) &&
           !sendsSignals(index.names.text(NameId{doing.label}), withinProcess);
}

/// Of a handler that the trace does not show.
Blame blameUnrecorded(const Index& index, const Coverage& host, Blame blame) {
    // x86 records the handlers of devices apart from that of the CPU's own timer.
    const bool onlyTimerIsMissing = host.has(Topic::Irqs) && host.has(Topic::SoftIrqs) && !showsTimers(host);
    blame.isInferred = onlyTimerIsMissing || isSleepCall(index.names.text(blame.call));
    blame.reason = blame.isInferred ? Reason::Timer : Reason::Interrupt;
    return blame;
}

/// The thread is followed from its last wake-up, whose handler tells the device if nothing else does.
WakeSource throughServer(const Index& index, const Waker& waker, Blame blame) {
    const auto rest = index.row(RowKey::of(waker.thread)).before(waker.sent, offRunQueue);
    const Timestamp since = rest ? rest->range.end : index.tables.threads[waker.thread].firstSeen;
    const auto call = WakeReader(*index.file, index.tables.wakeups).find(waker.thread, since);
    if (call && call->waker.mode == Mode::Irq && call->waker.reason != WakeReason::Timer &&
        waker.device == NameId::None && call->waker.handler != NameId::None)
        blame.device = call->waker.handler;
    const Identity& server = index.tables.threads[waker.thread].identity;
    if (blame.reason == Reason::Unknown && server.duty == Duty::Irq && call &&
        call->waker.reason == WakeReason::Network)
        blame.reason = Reason::Network;
    if (blame.reason == Reason::Unknown) {
        blame.isInferred = server.duty == Duty::Timers || isSleepCall(index.names.text(blame.call));
        blame.reason = blame.isInferred ? Reason::Timer : Reason::Interrupt;
    }
    if (blame.device == NameId::None && blame.reason == Reason::Interrupt)
        blame.device = server.name;
    if (blame.reason == Reason::Timer)
        blame.device = NameId::None;
    return {blame, waker.thread, call ? call->waker.sent : since};
}

} // namespace

WakeSource sourceOf(const Index& index, const Coverage& host, RowCursors& rows, const WakeRecord& wake) {
    const Waker& waker = wake.waker;
    Blame blame{wake.woken, reasonOf(waker.reason), wake.call, wake.object, waker.device};
    if (blame.device == NameId::None && blame.reason != Reason::Timer)
        blame.device = waker.handler;
    const bool hasThread = waker.thread != ThreadId::None && waker.thread != wake.woken;

    if (waker.reason == WakeReason::Network && waker.raiser != ThreadId::None && waker.raiser != wake.woken)
        return {blame, waker.raiser};
    if (hasThread && waker.mode != Mode::Irq && index.tables.threads[waker.thread].identity.duty != Duty::None)
        return throughServer(index, waker, blame);
    if (waker.isHandler()) {
        if (waker.handler == NameId::None && waker.reason == WakeReason::Interrupt && waker.mode == Mode::Irq)
            return {blameUnrecorded(index, host, blame)};
        // The timer's handler can have cut into this one unseen.
        if (waker.reason == WakeReason::Interrupt && !showsTimers(host) && isSleepCall(index.names.text(wake.call)))
            return {blameWithoutWakeup(index, wake.woken, wake.call)};
        if (blame.reason == Reason::Unknown && waker.handler != NameId::None)
            blame.reason = Reason::Interrupt;
        return {blame};
    }
    if (hasThread && waker.reason == WakeReason::Thread)
        return wasInterrupted(index, host, rows, wake) ? WakeSource{blameUnrecorded(index, host, blame)}
                                                       : WakeSource{blame, waker.thread};
    if (hasThread && blame.reason != Reason::Unknown)
        return throughServer(index, waker, blame);
    if (blame.reason == Reason::Unknown) {
        blame = blameWithoutWakeup(index, wake.woken, wake.call);
        blame.object = wake.object;
    }
    return {blame};
}

Blame blameWithoutWakeup(const Index& index, ThreadId thread, NameId call) {
    const bool sleeps = isSleepCall(index.names.text(call));
    return {.thread = thread, .reason = sleeps ? Reason::Timer : Reason::Unknown, .call = call, .isInferred = sleeps};
}

} // namespace weft
