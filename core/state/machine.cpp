#include "core/state/machine.hpp"

namespace weft {

namespace {

RowState runningState(Mode mode) {
    switch (mode) {
    case Mode::User: return RowState::User;
    case Mode::Kernel: return RowState::Kernel;
    case Mode::Syscall: return RowState::Syscall;
    case Mode::Trap: return RowState::Trap;
    case Mode::Irq: return RowState::Irq;
    case Mode::SoftIrq: return RowState::SoftIrq;
    case Mode::Unknown: break;
    }
    return RowState::Running;
}

Activity activityOf(const Thread& thread) {
    const Frame& top = thread.top();
    const std::uint32_t label = raw(top.name);
    if (!thread.alive)
        return {};
    if (thread.kind == ThreadKind::Idle && (thread.depth == 1 || !thread.isRunning()))
        return thread.isRunning() ? Activity{RowState::Idle, 0, thread.cpu} : Activity{};
    switch (thread.status) {
    case Status::Running:
    case Status::Exiting: return {runningState(top.mode), label, thread.cpu};
    case Status::Runnable: return {RowState::Runnable, queueLabel(thread.queue)};
    case Status::Sleeping: return {thread.waitsForIo ? RowState::IoWait : RowState::Sleeping, label};
    case Status::Blocked: return {thread.waitsForIo ? RowState::IoWait : RowState::Blocked, label};
    case Status::Stopped: return {RowState::Stopped};
    case Status::Forked: return {RowState::Forked};
    case Status::Zombie: return {RowState::Zombie};
    case Status::Unknown: break;
    }
    return {RowState::Unknown, label};
}

Activity activityOfCpuWith(const Thread& thread) {
    if (const Frame& top = thread.top(); top.mode >= Mode::Trap)
        return {runningState(top.mode), raw(top.name)};
    if (!thread.isKnown() || !thread.isRunning())
        return {RowState::Unknown};
    return {thread.kind == ThreadKind::Idle ? RowState::Idle : RowState::Busy, raw(thread.id)};
}

/// Field by field: a copy of the whole would read in one load what was just written in three, and stall.
void assign(Activity& target, const Activity& source) {
    target.state = source.state;
    target.label = source.label;
    target.cpu = source.cpu;
}

template <class Owner>
void note(std::vector<ActivityChange<Owner>>& changes, Owner owner, const Activity& previous, const Activity& next,
          Timestamp since, Timestamp now) {
    ActivityChange<Owner>& change = changes.emplace_back();
    change.owner = owner;
    assign(change.previous, previous);
    assign(change.next, next);
    change.range = {since, now};
}

} // namespace

Cpu& Machine::addCpu(CpuId id) {
    const auto number = numberOf(id);
    if (number && *number >= host_->cpus.size())
        host_->cpus.resize(*number + 1);
    Cpu& cpu = number ? host_->cpus[*number] : host_->nowhere;
    if (cpu.standIn == noSlot) {
        Thread& standIn = allocate();
        standIn.cpu = cpu.id = id;
        cpu.current = cpu.standIn = standIn.slot;
    }
    return cpu;
}

Thread& Machine::allocate() {
    if (state_.freeSlots.empty()) {
        state_.freeSlots.push_back(static_cast<std::uint32_t>(state_.threads.size()));
        state_.threads.emplace_back();
    }
    const std::uint32_t slot = state_.freeSlots.back();
    state_.freeSlots.pop_back();
    Thread& thread = state_.threads[slot] = Thread();
    thread.slot = slot;
    thread.alive = true;
    thread.host = hostId_;
    thread.since = thread.activitySince = thread.top().changed = now_;
    return thread;
}

Cpu* Machine::cpuRunning(const Thread& thread) {
    const auto number = numberOf(thread.cpu);
    Cpu& cpu = number ? host_->cpus[*number] : host_->nowhere;
    return cpu.current == thread.slot ? &cpu : nullptr;
}

void Machine::settle(Thread& thread) {
    Frame& top = thread.top();
    if (thread.isRunning())
        top.cpuTime += now_ - top.changed;
    top.changed = now_;
}

void Machine::setStatus(Thread& thread, Status status) {
    if (thread.status == status)
        return;
    settle(thread);
    thread.status = thread.top().status = status;
    thread.since = now_;
    thread.woken = thread.isDoubted = false;
    show(thread);
}

void Machine::show(Thread& thread) {
    const Activity activity = activityOf(thread);
    if (activity == thread.activity)
        return;
    if (journal_ && thread.isKnown())
        note(journal_->threadChanges, thread.id, thread.activity, activity, thread.activitySince, now_);
    assign(thread.activity, activity);
    thread.activitySince = now_;
}

void Machine::show(Cpu& cpu) {
    const Activity activity = activityOfCpuWith(state_.threads[cpu.current]);
    if (activity == cpu.activity || cpu.id == CpuId::None)
        return;
    if (journal_)
        note(journal_->cpuChanges, cpu.id, cpu.activity, activity, cpu.activitySince, now_);
    assign(cpu.activity, activity);
    cpu.activitySince = now_;
}

void Machine::showRow(RowKey row, RowState state, std::uint32_t label) {
    if (journal_)
        journal_->rowChanges.push_back({row, state, label, now_});
}

void Machine::noteIdentity(const Thread& thread) {
    if (journal_ && thread.isKnown())
        journal_->identities.push_back({thread, now_});
}

void Machine::noteSpan(SpanKind kind, ThreadId thread, NameId name, Timestamp begin, std::int64_t value,
                       NameId object) {
    if (journal_)
        journal_->spans.push_back({kind, thread, cpu_->id, name, {begin, now_}, value, object});
}

} // namespace weft
