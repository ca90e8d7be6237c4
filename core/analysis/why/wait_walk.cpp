#include "core/analysis/why/wait_walk.hpp"

#include "core/analysis/scope.hpp"
#include "core/analysis/why/late_timer.hpp"

namespace weft {

namespace {

constexpr int stepsAtOnce = 256;
constexpr std::uint32_t hasThread = stateBit(RowState::Busy) | stateBit(RowState::Idle);

/// A handler that delays a thread by less than this part of its wait is not worth a cause of its own.
constexpr int negligiblePart = 10;

constexpr Duration longestWayOutOfIdle = std::chrono::milliseconds(5);

constexpr std::uint32_t onCpuStates() {
    std::uint32_t states = 0;
    for (std::size_t state = 0; state < rowStateCount; ++state)
        states |= isOnCpu(idAt<RowState>(state)) ? 1U << state : 0;
    return states;
}

bool waitsForWakeup(RowState state) {
    return state >= RowState::Sleeping && state <= RowState::Forked;
}

TimeRange rangeOf(const Index& index, const WhyQuery& query) {
    const ThreadRecord& record = index.tables.threads[query.thread];
    const Timestamp death = record.identity.death == unknownTime ? index.range.end : record.identity.death;
    TimeRange range{record.firstSeen, std::max(record.firstSeen, std::min(death, index.range.end))};
    const auto within = [life = range](Timestamp time) { return std::clamp(time, life.begin, life.end); };
    if (const auto* asked = std::get_if<TimeRange>(&query.when))
        return {within(asked->begin), within(std::max(asked->begin, asked->end))};

    const Timestamp time = within(std::get<Timestamp>(query.when));
    const RowReader row = index.row(RowKey::of(query.thread));
    const auto now = row.at(time);
    const std::uint32_t others = now && isOnCpu(now->value.state) ? ~onCpuStates() : onCpuStates();
    if (const auto before = row.before(time, others))
        range.begin = within(std::min(before->range.end, time));
    if (const auto after = row.after(time, others))
        range.end = within(after->range.begin);
    return range;
}

} // namespace

WaitWalk::WaitWalk(const Index& index, const WhyQuery& query) {
    found_.thread = query.thread;
    found_.range = rangeOf(index, query);
    visits_.push_back({query.thread, found_.range});
    visited_.insert(query.thread);
    for (const RowKey key : index.tables.rows.otherKeys())
        if (key.kind == RowKind::Cpu && hostOf(CpuId{key.owner}) == index.tables.threads[query.thread].identity.host)
            cpus_.push_back(CpuId{key.owner});
}

bool WaitWalk::advance(const Chunk& chunk) {
    WakeReader wakeups(*chunk.index().file, chunk.index().tables.wakeups);
    for (int count = 0; count < stepsAtOnce && !visits_.empty(); ++count)
        step(chunk.index(), wakeups);
    return visits_.empty();
}

void WaitWalk::account(Timestamp until, const Blame& blame, CpuId cpu) {
    TimeRange& rest = visits_.back().rest;
    until = std::clamp(until, rest.begin, rest.end);
    found_.add({std::exchange(rest.begin, until), until}, blame, cpu, waiters_);
}

void WaitWalk::step(const Index& index, WakeReader& wakeups) {
    const auto [thread, rest] = visits_.back();
    if (rest.begin >= rest.end) {
        visited_.erase(thread);
        visits_.pop_back();
        waiters_.resize(visits_.empty() ? 0 : visits_.size() - 1);
        return;
    }
    const Stretch stretch = rows_.at(index, RowKey::of(thread), rest.begin);
    const RowState state = stretch.value.state;
    const NameId label{stretch.value.label};
    // Before its birth, a thread waits for the one that will create it.
    const bool isUnborn = state == RowState::Absent && rest.begin < index.tables.threads[thread].identity.birth;

    if (state == RowState::Irq || state == RowState::SoftIrq)
        account(stretch.range.end, {.thread = thread, .reason = Reason::Interrupt, .device = label, .isOnCpu = true});
    else if (isOnCpu(state) || state == RowState::Idle)
        account(stretch.range.end, {thread, Reason::Running, label});
    else if (state == RowState::Runnable)
        waitForCpu(index, stretch.range.end, stretch);
    else if (waitsForWakeup(state) || isUnborn)
        followWait(index, wakeups, stretch);
    else
        account(stretch.range.end, {.thread = thread, .isUnseen = true});
}

void WaitWalk::followWait(const Index& index, WakeReader& wakeups, Stretch wait) {
    const ThreadId thread = visits_.back().thread;
    Stretch next = rows_.at(index, RowKey::of(thread), wait.range.end);
    while (waitsForWakeup(next.value.state))
        next = rows_.at(index, RowKey::of(thread), next.range.end);
    const Timestamp runnable = std::max(next.range.begin, wait.range.end);
    const std::optional<WakeRecord> wake = wakeups.find(thread, runnable);
    if (!wake)
        return account(runnable, blameWithoutWakeup(index, thread, NameId{wait.value.label}));

    // From when it was sent, the wake-up is on its way to a CPU.
    if (visits_.back().rest.begin >= wake->waker.sent)
        return waitForCpu(index, runnable,
                          next.value.state == RowState::Runnable ? next : Stretch{{runnable, runnable}});

    const Coverage host = index.notes.coverage(index.tables.threads[thread].identity.host, {runnable, runnable});
    const WakeSource source = sourceOf(index, host, rows_, *wake);
    if (source.blame.reason == Reason::Timer && source.thread == ThreadId::None) {
        if (const std::optional<LateTimer> late = findLateTimer(index, host, rows_, *wake, wait.range)) {
            account(late->since, source.blame);
            return account(wake->waker.sent, late->blame, wake->waker.cpu);
        }
    }
    // Two threads cannot wait for each other, but lost events can make it look so.
    const bool canFollow = source.thread != ThreadId::None && !visited_.contains(source.thread);
    account(canFollow ? std::min(source.threadSince, wake->waker.sent) : wake->waker.sent, source.blame);
    TimeRange& rest = visits_.back().rest;
    const TimeRange owed{rest.begin, std::min(wake->waker.sent, rest.end)};
    if (owed.begin >= owed.end)
        return;
    rest.begin = owed.end;
    const bool isUnborn = wait.value.state == RowState::Absent || wait.value.state == RowState::Forked;
    waiters_.push_back({thread, wake->call, wake->object, isUnborn});
    visits_.push_back({source.thread, owed});
    visited_.insert(source.thread);
}

void WaitWalk::waitForCpu(const Index& index, Timestamp until, const Stretch& queued) {
    const auto [thread, rest] = visits_.back();
    const CpuId queue = queued.value.state == RowState::Runnable ? queueOfLabel(queued.value.label) : CpuId::None;
    const CpuId arrival = cpuRunning(index, thread, queued.range.end);
    const Duration wholeWait = queued.range.end - rest.begin;
    const Coverage host = index.notes.coverage(index.tables.threads[thread].identity.host, queued.range);
    if (queue == CpuId::None) {
        // It is taken to have waited where it then ran. But no CPU stays idle for long with a thread in its queue.
        const Stretch first = arrival == CpuId::None ? Stretch() : rows_.at(index, RowKey::of(arrival), rest.begin);
        const bool cameFromElsewhere = wholeWait > longestWayOutOfIdle && first.value.state == RowState::Idle;
        return waitInQueue(index, cameFromElsewhere ? CpuId::None : arrival, until, wholeWait, false);
    }
    // Without its event, a move is taken to come at the end: a CPU fetches a thread in order to run it.
    const bool movedUnseen = arrival != queue && arrival != CpuId::None && !host.has(Subtopic::Migrations);
    waitInQueue(index, queue, until, wholeWait, movedUnseen);
}

void WaitWalk::waitInQueue(const Index& index, CpuId cpu, Timestamp until, Duration wholeWait, bool isInferred) {
    const auto [thread, rest] = visits_.back();
    Blame blame{.thread = thread, .reason = Reason::WaitingForCpu, .isInferred = isInferred};
    if (cpu == CpuId::None)
        return account(until, blame);

    const auto priorityOf = [&, time = rest.begin](ThreadId any) {
        return index.tables.priorities.at(*index.file, any, time);
    };
    const std::int16_t priority = priorityOf(thread);
    for (TimeRange left{rest.begin, std::min(until, rest.end)}; left.begin < left.end;) {
        const Stretch held = rows_.at(index, RowKey::of(cpu), left.begin);
        const bool isHandler = isOnCpu(held.value.state);
        if (stateBit(held.value.state) & hasThread)
            blame.holder = ThreadId{held.value.label};
        else if (!isHandler)
            blame.holder = ThreadId::None;
        else if (blame.holder == ThreadId::None)
            blame.holder = threadUnder(index, cpu, held);
        // A thread that is woken on its way to sleep is still on the CPU.
        if (blame.holder == thread)
            blame.holder = ThreadId::None;
        TimeRange part = overlap(held.range, left);
        blame.device =
            isHandler && part.length() * negligiblePart >= wholeWait ? NameId{held.value.label} : NameId::None;
        blame.outranksHolder = priority != unknownPriority && isRealTime(priority) && blame.holder != ThreadId::None &&
                               blame.device == NameId::None &&
                               index.tables.threads[blame.holder].identity.kind != ThreadKind::Idle &&
                               priorityOf(blame.holder) > priority;
        if (!blame.outranksHolder) {
            blame.holderCall = NameId::None;
        } else if (!isHandler) {
            const Stretch doing = rows_.at(index, RowKey::of(blame.holder), part.begin);
            blame.holderCall = doing.value.state == RowState::Syscall ? NameId{doing.value.label} : NameId::None;
            part.end = std::min(part.end, doing.range.end);
        }
        account(part.end, blame, cpu);
        left.begin = part.end;
    }
}

CpuId WaitWalk::cpuRunning(const Index& index, ThreadId thread, Timestamp time) {
    if (time < index.range.begin || !isOnCpu(rows_.at(index, RowKey::of(thread), time).value.state))
        return CpuId::None;
    const auto runsOn = [&](CpuId cpu) {
        const Stretch held = rows_.at(index, RowKey::of(cpu), time);
        return held.value == RowValue{RowState::Busy, raw(thread)};
    };
    if (const auto last = lastCpus_.find(thread); last != lastCpus_.end() && runsOn(last->second))
        return last->second;
    const auto found = std::ranges::find_if(cpus_, runsOn);
    return found == cpus_.end() ? CpuId::None : lastCpus_[thread] = *found;
}

ThreadId WaitWalk::threadUnder(const Index& index, CpuId cpu, const Stretch& handler) {
    // A handler returns to the thread that it interrupted, and looking ahead is the cheaper way.
    Stretch next = handler;
    while (isOnCpu(next.value.state))
        next = rows_.at(index, RowKey::of(cpu), next.range.end);
    return stateBit(next.value.state) & hasThread ? ThreadId{next.value.label} : ThreadId::None;
}

} // namespace weft
