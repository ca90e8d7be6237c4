#include "tests/core/state/survey/story.hpp"

#include "core/index/replay.hpp"
#include "core/scheduler/job.hpp"

#include <fmt/core.h>

namespace weft::test {

namespace {

/// Two sessions' records of one event are this far apart at most.
constexpr Duration slack{2};

bool isAsleep(RowState state) {
    return state >= RowState::Sleeping && state <= RowState::Forked;
}

class Comparison {
public:
    Comparison(const Story& whole, const Story& part) : whole_(whole), part_(part) {}

    std::vector<std::string> faults() && {
        for (const auto& [tid, doings] : part_.doings)
            for (const Story::Doing& doing : doings)
                checkDoing(tid, doing);
        for (const auto& [tid, wakes] : part_.wakes)
            for (const Story::Wake& wake : wakes)
                checkWake(tid, wake);
        for (const auto& [key, begin] : part_.spans)
            checkSpan(std::get<SpanKind>(key), std::get<Tid>(key), {begin, std::get<Timestamp>(key)});
        for (const auto& [place, tid] : part_.eventThreads)
            if (const auto found = whole_.eventThreads.find(place);
                found != whole_.eventThreads.end() && found->second != tid)
                report(tid, place.first, fmt::format("has an event of {}", found->second));
        return std::move(faults_);
    }

private:
    void report(Tid tid, Timestamp time, std::string_view what) {
        if (!whole_.tradedTids.contains(tid))
            faults_.push_back(fmt::format("{} at {} {}", tid, toNs(time), what));
    }

    /// The whole trace's wake-up that was on its way at that time.
    const Story::Wake* wakeAt(Tid tid, Timestamp time) const {
        if (const auto wakes = whole_.wakes.find(tid); wakes != whole_.wakes.end())
            if (const auto wake = std::ranges::lower_bound(wakes->second, time - slack, {}, &Story::Wake::runnable);
                wake != wakes->second.end() && wake->sent <= time + slack)
                return &*wake;
        return nullptr;
    }

    bool agrees(Tid tid, const Story::Doing& claim, const Story::Doing& truth, TimeRange shared) const {
        if (truth.state == RowState::Unknown || truth.state == RowState::Absent)
            return true;
        const bool seesSwitchIns = part_.coverage.reach != Reach::OwnEvents;
        const bool seesWakeups = part_.coverage.has(Topic::Wakeups) && seesSwitchIns;
        const bool callsAgree = claim.call.empty() || truth.call.empty() || claim.call == truth.call;
        if (claim.state == RowState::Runnable)
            return truth.state == RowState::Runnable || (isAsleep(truth.state) && wakeAt(tid, shared.begin)) ||
                   truth.state == RowState::Forked;
        if (isAsleep(claim.state) && truth.state == RowState::Runnable)
            return !seesWakeups;
        // Its first event after a sleep is the exit of the call.
        if (isAsleep(claim.state) && !seesSwitchIns && isOnCpu(truth.state))
            return truth.state != RowState::User;
        if (isAsleep(claim.state))
            return truth.state == claim.state && callsAgree;
        if (claim.state == RowState::User)
            return isOnCpu(truth.state) && truth.state != RowState::Syscall;
        if (claim.state == RowState::Syscall)
            return isOnCpu(truth.state) && truth.state != RowState::User && callsAgree;
        return !isOnCpu(claim.state) || isOnCpu(truth.state);
    }

    void checkDoing(Tid tid, const Story::Doing& claim) {
        const auto truths = whole_.doings.find(tid);
        if (truths == whole_.doings.end())
            return;
        auto truth = std::ranges::upper_bound(truths->second, claim.range.begin, {},
                                              [](const Story::Doing& doing) { return doing.range.end; });
        for (; truth != truths->second.end() && truth->range.begin < claim.range.end; ++truth) {
            const TimeRange shared = overlap(truth->range, claim.range);
            if (shared.length() > slack && !agrees(tid, claim, *truth, shared))
                return report(tid, shared.begin,
                              fmt::format("is \"{}\" {} from {} to {}, not \"{}\" {}", titleOf(claim.state), claim.call,
                                          toNs(claim.range.begin), toNs(claim.range.end), titleOf(truth->state),
                                          truth->call));
        }
    }

    void checkWake(Tid tid, const Story::Wake& claim) {
        // Without handlers, what the machine says of a waker is only material for Why's inference.
        const Story::Wake* truth = wakeAt(tid, claim.runnable);
        if (!truth || truth->reason == WakeReason::Unknown || !part_.coverage.has(Topic::Irqs) ||
            !part_.coverage.has(Topic::SoftIrqs))
            return;
        if (claim.waker != unknownTid && !whole_.tradedTids.contains(claim.waker) && claim.waker != truth->waker)
            report(tid, claim.runnable, fmt::format("is woken by {}, not {}", claim.waker, truth->waker));
    }

    void checkSpan(SpanKind kind, Tid tid, TimeRange range) {
        const auto first = whole_.spans.lower_bound({kind, tid, range.end - slack});
        const auto last = whole_.spans.upper_bound({kind, tid, range.end + slack});
        const auto fits = [&](const auto& span) {
            const Story::Wake* wake = kind == SpanKind::Wakeup ? wakeAt(tid, range.begin) : nullptr;
            return std::chrono::abs(span.second - range.begin) <= slack || (wake && wake->runnable == span.second);
        };
        if (std::none_of(first, last, fits))
            report(tid, range.begin, fmt::format("begins a span of kind {} until {}", raw(kind), toNs(range.end)));
        if (part_.spans.count({kind, tid, range.end}) > whole_.spans.count({kind, tid, range.end}) + 1)
            report(tid, range.begin, "has a span twice");
    }

    const Story& whole_;
    const Story& part_;
    std::vector<std::string> faults_;
};

} // namespace

Story::Story(OpenedTrace& trace) {
    trace.inChunk([&](Chunk& chunk) {
        const Index& index = chunk.index();
        Replay& replay = chunk.replay();
        Journal journal;
        replay.seek(Position{0});
        replay.setJournal(&journal);
        const auto tidOf = [&](ThreadId id) {
            return id == ThreadId::None ? unknownTid : index.tables.threads[id].identity.tid;
        };
        for (const ThreadRecord& record : index.tables.threads.records())
            if (record.firstTid != record.identity.tid)
                tradedTids.insert({record.firstTid, record.identity.tid});
        while (const Event* event = replay.next()) {
            if (event->thread)
                eventThreads[{event->time, event->cpu}] = event->thread->tid;
            replay.apply();
        }
        replay.setJournal(nullptr);

        const auto add = [&](ThreadId id, const Activity& activity, TimeRange range) {
            const bool namesCall = activity.state == RowState::Syscall || isAsleep(activity.state);
            if (tidOf(id) > 0 && range.length() > Duration::zero() && activity.state != RowState::Absent)
                doings[tidOf(id)].push_back(
                    {range, activity.state, namesCall ? index.text(NameId{activity.label}) : ""});
        };
        for (const auto& change : journal.threadChanges)
            add(change.owner, change.previous, change.range);
        for (const Thread& thread : replay.state().threads)
            if (thread.alive && thread.isKnown())
                add(thread.id, thread.activity, {thread.activitySince, index.range.end});
        for (const WakeRecord& wake : journal.wakeups) {
            const bool byThread = wake.waker.reason == WakeReason::Thread;
            wakes[tidOf(wake.woken)].push_back(
                {wake.runnable, wake.waker.sent, byThread ? tidOf(wake.waker.thread) : unknownTid, wake.waker.reason});
        }
        for (const Span& span : journal.spans) {
            const bool isThreads =
                span.kind == SpanKind::Wakeup || span.kind == SpanKind::Syscall || span.kind == SpanKind::Timeslice;
            spans.emplace(std::tuple(span.kind, isThreads ? tidOf(span.thread) : 0, span.range.end), span.range.begin);
        }
        coverage = index.notes.coverage(HostId{});
    });
}

std::vector<std::string> Story::contradictionsIn(const Story& part) const {
    return Comparison(*this, part).faults();
}

} // namespace weft::test
