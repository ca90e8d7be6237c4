#include "core/state/machine.hpp"

#include <algorithm>

namespace weft {

namespace {

SpanKind spanKindOf(Mode handler) {
    return handler == Mode::Irq ? SpanKind::Irq : handler == Mode::SoftIrq ? SpanKind::SoftIrq : SpanKind::Trap;
}

RowKey handlerRow(CpuId cpu, Mode handler, NameId name) {
    const RowKind kind = handler == Mode::Irq       ? RowKind::Irq
                         : handler == Mode::SoftIrq ? RowKind::SoftIrq
                                                    : RowKind::Trap;
    return {kind, raw(cpu), raw(name)};
}

} // namespace

void Machine::push(Thread& thread, const Frame& frame) {
    if (thread.depth == Thread::maxDepth)
        unwind(thread, thread.depth - 1U);
    settle(thread);
    ++thread.depth;
    Frame& top = thread.top() = frame;
    top.status = thread.status;
    top.changed = now_;
    show(thread);
}

void Machine::unwind(Thread& thread, std::size_t depth) {
    if (thread.depth <= depth)
        return;
    Cpu* cpu = thread.top().mode >= Mode::Trap ? cpuRunning(thread) : nullptr;
    for (; thread.depth > depth; --thread.depth) {
        if (cpu)
            showHandler(*cpu, thread.top(), false);
        // Checkpoints compress better without leftovers.
        thread.top() = {};
    }
    thread.top().status = thread.status;
    thread.top().changed = now_;
    show(thread);
    if (cpu)
        show(*cpu);
}

void Machine::dropFrames(Thread& thread, std::initializer_list<Mode> modes) {
    for (std::size_t depth = 1; depth < thread.depth; ++depth)
        if (std::ranges::find(modes, thread.frames[depth].mode) != modes.end())
            unwind(thread, depth);
}

void Machine::returnToUser(Thread& thread) {
    if (thread.kind != ThreadKind::User)
        learnKind(thread, ThreadKind::User);
    if (coverage().has(Subtopic::AllCalls))
        thread.frames[0].mode = Mode::User;
}

void Machine::showHandler(const Cpu& cpu, const Frame& frame, bool runs) {
    if (frame.mode < Mode::Trap || cpu.id == CpuId::None)
        return;
    RowState state = frame.mode == Mode::Irq    ? RowState::Irq
                     : frame.mode == Mode::Trap ? RowState::Trap
                                                : RowState::SoftIrq;
    if (!runs) {
        const bool raisedAgain = frame.mode == Mode::SoftIrq && cpu.softIrqs[frame.vector].pending != NameId::None;
        state = raisedAgain ? RowState::Pending : RowState::Absent;
    }
    showRow(handlerRow(cpu.id, frame.mode, frame.name), state);
}

void Machine::apply(const CallEntry& entry) {
    Thread& thread = current();
    if (!thread.isKnown() || thread.kind == ThreadKind::Idle)
        return;
    // Calls do not nest: whatever is still on the stack has lost its exit.
    unwind(thread, 1);
    returnToUser(thread);
    push(thread,
         {.mode = Mode::Syscall, .entered = true, .name = entry.name, .entryTime = now_, .entryEvent = position_});
    if (entry.arguments.effect != FileEffect::None)
        setCallArguments(entry.arguments);
}

void Machine::apply(const CallExit& exit) {
    Thread& thread = current();
    if (!thread.isKnown() || thread.kind == ThreadKind::Idle)
        return;
    // The exit of another call shows that events are missing.
    if (const Frame* call = thread.syscall();
        call && call->entered && (exit.name == NameId::None || exit.name == call->name)) {
        noteSpan(SpanKind::Syscall, thread.id, call->name, call->entryTime, exit.result.value_or(0), call->object);
        if (thread.call.effect != FileEffect::None)
            finishFileCall(thread, thread.call, exit);
    }
    thread.call = {};
    if (thread.depth == 1) {
        // The time until here was spent in a call that began unseen.
        settle(thread);
        thread.top().cpuTime = {};
    }
    returnToUser(thread);
    unwind(thread, 1);
    show(thread);
}

void Machine::apply(const HandlerEntry& entry) {
    Thread& thread = current();
    const std::uint32_t vector = entry.vector % Cpu::softIrqVectors;
    // A softirq does not nest in a softirq, nor an interrupt in itself: the earlier one has lost its exit.
    for (std::size_t depth = 1; depth < thread.depth; ++depth) {
        const Frame& frame = thread.frames[depth];
        if (frame.mode == entry.mode &&
            (entry.mode == Mode::SoftIrq || (entry.mode == Mode::Irq && frame.name == entry.name)))
            unwind(thread, depth);
    }
    if (entry.mode == Mode::SoftIrq)
        cpu_->raiser = std::exchange(cpu_->softIrqs[vector], {}).raiser;
    push(thread, {.mode = entry.mode,
                  .reason = entry.reason,
                  .entered = true,
                  .name = entry.name,
                  .vector = vector,
                  .entryTime = now_,
                  .entryEvent = position_});
    showHandler(*cpu_, thread.top(), true);
    show(*cpu_);
}

void Machine::leaveHandler(Mode mode) {
    Thread& thread = current();
    for (std::size_t depth = thread.depth - 1U; depth > 0; --depth) {
        if (const Frame& frame = thread.frames[depth]; frame.mode == mode) {
            noteSpan(spanKindOf(mode), thread.id, frame.name, frame.entryTime);
            cpu_->lastHandler = {now_, frame.name, mode, frame.reason};
            unwind(thread, depth);
            return;
        }
    }
}

void Machine::raiseSoftIrq(std::uint32_t vector, NameId name) {
    const Thread& thread = current();
    vector %= Cpu::softIrqVectors;
    const bool runs = std::ranges::any_of(
        thread.stack(), [&](const Frame& frame) { return frame.mode == Mode::SoftIrq && frame.vector == vector; });
    // A reply that a softirq sends over the loopback interface is still the first sender's doing.
    const Mode mode = thread.top().mode;
    const bool byThread = mode == Mode::Syscall;
    cpu_->softIrqs[vector] = {name, byThread                        ? thread.id
                                    : runs && mode == Mode::SoftIrq ? cpu_->raiser
                                                                    : ThreadId::None};
    if (!runs && cpu_->id != CpuId::None)
        showRow(handlerRow(cpu_->id, Mode::SoftIrq, name), RowState::Pending);
}

void Machine::armTimer(const ArmedTimer& timer) {
    host_->timers[timer.address] = timer.expiry;
}

void Machine::dequeueTimer(std::uint64_t address) {
    if (const auto timer = host_->timers.extract(address))
        cpu_->dequeuedTimer = {address, timer.mapped()};
}

void Machine::enterTimer(std::uint64_t address, std::optional<Duration> now) {
    current().top().reason = WakeReason::Timer;
    dequeueTimer(address);
    const ArmedTimer timer = std::exchange(cpu_->dequeuedTimer, {});
    // It may have been set again where the trace does not show.
    const bool isSure =
        now && timer.address == address && coverage().reach == Reach::AllThreads &&
        std::ranges::none_of(host_->cpus, [](const Cpu& cpu) { return cpu.gap.missing.has(Topic::Timers); });
    cpu_->timerDelay = isSure ? std::optional(std::max(*now - timer.expiry, Duration::zero())) : std::nullopt;
}

void Machine::leaveTimer() {
    cpu_->timerDelay.reset();
    // A handler keeps the reason until it ends. A thread's own frame must give it back.
    if (Frame& top = current().top(); top.mode < Mode::Irq)
        top.reason = WakeReason::Unknown;
}

void Machine::receivePacket() {
    // A handler, or the thread that serves as one, wakes on the network's behalf from here on.
    Thread& thread = current();
    if (Frame& top = thread.top(); top.mode >= Mode::Irq || thread.duty != Duty::None) {
        top.reason = WakeReason::Network;
        top.object = NameId::None;
    }
}

} // namespace weft
