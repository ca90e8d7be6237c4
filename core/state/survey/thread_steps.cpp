#include "core/state/survey/thread_steps.hpp"

namespace weft {

namespace {

using enum Step::Kind;

/// A thread that never runs, though its CPU is idle this long after it was queued there, is out of the trace's sight.
constexpr Duration longestWaitOnIdleCpu = std::chrono::milliseconds(10);

/// A thread does not get to another CPU, run there and come back within this time.
constexpr Duration shortestRoundTrip = std::chrono::microseconds(500);
/// Nor within this, if moves are recorded: only a wake-up that the unseen CPU sends can then bring it back unseen.
constexpr Duration shortestRareRoundTrip = std::chrono::milliseconds(20);

bool leavesCpu(const Step& step) {
    return step.kind == IsPreempted || step.kind == FallsAsleep || step.kind == Leaves;
}

bool isWake(const Step& step) {
    return step.kind == WakeSent || step.kind == WakeArrives;
}

} // namespace

const Step& ThreadSteps::add(const Step& step) {
    const std::uint64_t number = dropped_ + steps_.size();
    Linked& added = steps_.emplace_back(Linked{step});
    const auto [latest, isNew] = latest_.try_emplace(step.thread, number);
    const std::uint64_t earlier = std::exchange(latest->second, number);
    added.hasLeft = leavesCpu(step) || step.kind == IsBorn;
    if (!isNew && step.kind != IsBorn) {
        Linked& before = steps_[earlier - dropped_];
        before.next = static_cast<std::uint32_t>(number - earlier);
        added.hasLeft |= before.hasLeft;
        // Before its CPU's first switch, only now is it known to have been running.
        before.wasWokenEarly |= before.kind == WakeSent && !before.hasLeft && leavesCpu(step);
        added.wasWokenEarly = before.wasWokenEarly && (leavesCpu(step) || step.kind == Moves);
        if (step.mode == Mode::Unknown && earlier >= modesFrom_ && before.kind != Leaves)
            added.mode = before.mode;
    }
    added.wasWokenEarly |= step.kind == WakeSent && step.isOnCpu;
    return added;
}

void ThreadSteps::dropBefore(Position position) {
    const auto kept = std::ranges::lower_bound(steps_, position, {}, [](const Step& step) { return step.at.position; });
    for (auto step = steps_.begin(); step != kept; ++step)
        if (const auto latest = step->next == 0 ? latest_.find(step->thread) : latest_.end();
            latest != latest_.end() && latest->second == dropped_ + (step - steps_.begin()))
            latest_.erase(latest);
    dropped_ += kept - steps_.begin();
    steps_.erase(steps_.begin(), kept);
}

const ThreadSteps::Linked* ThreadSteps::nextButMoves(const Linked& step) {
    const Linked* next = nextOf(step);
    while (next && next->kind == Moves)
        next = nextOf(*next);
    return next;
}

bool ThreadSteps::isWokenTwice(const Linked& step) {
    const Linked* next = isWake(step) && !step.isOnCpu ? nextButMoves(step) : nullptr;
    if (!next || !isWake(*next) || (step.kind == WakeSent && next->kind == WakeArrives))
        return false;
    // It may have been on its CPU since before that one's first switch, and about to sleep each time.
    constexpr int mostNearMisses = 8;
    for (int wakes = 0; !step.hasLeft && next && next->kind != Enters && wakes < mostNearMisses;
         ++wakes, next = nextOf(*next))
        if (leavesCpu(*next))
            return false;
    return true;
}

bool ThreadSteps::neverRuns(const Linked& step, const IdleTimes& lastIdle) {
    const auto idle = step.next == 0 && step.kind != FallsAsleep ? lastIdle.find(step.to) : lastIdle.end();
    return idle != lastIdle.end() && idle->second > step.at.time + longestWaitOnIdleCpu;
}

std::vector<UnseenRun> ThreadSteps::takeUnseenRuns(Position end, const BlindSpots& switches,
                                                   const IdleTimes& lastIdle) {
    std::vector<UnseenRun> runs;
    for (Linked& step : steps_) {
        if (step.isReported || step.isOnCpu || !isWake(step))
            continue;
        UnseenRun run{step.thread, step.to, step.at.position, step.at.position + 1};
        const Step* again = isWokenTwice(step) ? nextButMoves(step) : nullptr;
        if (again) {
            run.cpu = again->kind == WakeSent ? again->from : step.to;
            run.before = again->at.position;
        } else if (step.kind != WakeArrives || step.at.position >= end || !neverRuns(step, lastIdle)) {
            continue;
        }
        step.isReported = true;
        if (!switches.onAnyCpu(step.thread.first, run.after, again ? run.before : endOfTime))
            runs.push_back(run);
    }
    return runs;
}

/// While a CPU is not recorded, a thread may run there unseen. It has not if its next step finds it where it was.
bool ThreadSteps::isConfirmed(const Linked& step, const Coverage& coverage, const BlindSpots& switches) {
    const Linked* next = nextOf(step);
    if (!next || leavesCpu(*next))
        return false;
    if (step.kind == IsBorn)
        return (next->kind == WakeArrives || next->kind == Moves) && next->at.time - step.at.time <= shortestRoundTrip;
    if (step.to == CpuId::None || next->from != step.to || switches.onCpu(step.to, step.at.position, next->at.position))
        return false;
    const bool arrivals = coverage.has(Subtopic::WakeArrivals);
    if (step.kind == FallsAsleep && !step.wasWokenEarly)
        return next->kind == WakeSent;

    // From a queue it may have been fetched and then sent back, which takes time, and lets its CPU run out of work.
    const bool showsMostReturns = coverage.has(Subtopic::Migrations) && next->kind != WakeArrives;
    if (next->at.time - step.at.time > (showsMostReturns ? shortestRareRoundTrip : shortestRoundTrip) ||
        (next->kind == Enters && next->cpuWentIdle > step.at.position))
        return step.kind == FallsAsleep && next->kind == WakeSent;
    switch (step.kind) {
    case FallsAsleep: return next->kind != Enters || !arrivals;
    case WakeSent: return next->kind == Moves || next->kind == (arrivals ? WakeArrives : Enters);
    case Moves: return next->kind != WakeSent;
    default: return !isWake(*next);
    }
}

std::optional<Note::Kind> ThreadSteps::faultOf(const Linked& step, const Coverage& coverage) {
    const Linked* next = nextButMoves(step);
    if (!next)
        return std::nullopt;
    if (leavesCpu(*next) || isWokenTwice(step))
        return Note::Kind::MayRunUnseen;
    if (next->kind != Enters || !coverage.has(Topic::Wakeups))
        return std::nullopt;
    if (step.kind == FallsAsleep)
        return step.wasWokenEarly ? Note::Kind::WokenAlready : Note::Kind::WokenUnseen;
    const bool awaitsArrival = step.kind == WakeSent ? coverage.has(Subtopic::WakeArrivals)
                                                     : step.kind == IsBorn && coverage.has(Subtopic::FirstWakeups);
    return awaitsArrival ? std::optional(Note::Kind::WokenUnseen) : std::nullopt;
}

void ThreadSteps::judge(Position end, const BlindSpots& switches, const IdleTimes& lastIdle,
                        std::vector<Note>& notes) const {
    for (const Linked& step : steps_) {
        if (step.at.position >= end)
            break;
        const bool isSeenToRun =
            step.isOnCpu && (step.kind == Enters || !switches.onCpu(step.to, step.at.position, step.at.position));
        if (isSeenToRun || step.kind == Leaves)
            continue;
        const auto [host, tid] = step.thread;
        const Coverage coverage = switches.coverageAt(host, step.at.position);
        if (!coverage.has(Topic::Switches) || coverage.reach == Reach::OwnEvents)
            continue;

        const Linked* next = nextButMoves(step);
        std::optional<Note::Kind> fault;
        if (switches.onAnyCpu(host, step.at.position, step.at.position)) {
            fault = isConfirmed(step, coverage, switches) ? faultOf(step, coverage) : Note::Kind::MayRunUnseen;
        } else if (switches.onAnyCpu(host, step.at.position, next ? next->at.position : endOfTime)) {
            // It is known until that gap, which then ends it.
            continue;
        } else if (step.next != 0) {
            fault = faultOf(step, coverage);
        } else if (neverRuns(step, lastIdle)) {
            fault = Note::Kind::MayRunUnseen;
        }
        if (fault)
            notes.push_back({.at = step.at.next(), .kind = *fault, .host = host, .thread = {.tid = tid}});
    }
}

} // namespace weft
