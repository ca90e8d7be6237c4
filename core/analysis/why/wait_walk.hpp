#pragma once

#include "core/analysis/why/wake_source.hpp"
#include "core/scheduler/job.hpp"

#include <absl/container/flat_hash_set.h>

namespace weft {

/// Goes through a thread's time from left to right. Where the thread waited for another, it goes through that one's
/// time for the length of the wait, and so on. It reads only the rows and the wake-ups, and replays nothing.
class WaitWalk {
public:
    WaitWalk(const Index& index, const WhyQuery& query);

    /// Takes a few steps, and tells whether it is done.
    bool advance(const Chunk& chunk);
    const CauseTotals& found() const { return found_; }

private:
    /// What is left to do of one thread's time.
    struct Visit {
        ThreadId thread = ThreadId::None;
        TimeRange rest;
    };

    void step(const Index& index, WakeReader& wakeups);
    void followWait(const Index& index, WakeReader& wakeups, Stretch wait);
    /// From the visit's present time to `until`. `queued` is the thread's time on a run queue, then or next.
    void waitForCpu(const Index& index, Timestamp until, const Stretch& queued);
    /// The same for a time in one CPU's queue.
    void waitInQueue(const Index& index, CpuId cpu, Timestamp until, Duration wholeWait, bool isInferred);
    CpuId cpuRunning(const Index& index, ThreadId thread, Timestamp time);
    ThreadId threadUnder(const Index& index, CpuId cpu, const Stretch& handler);
    /// Puts the visit's time up to `until` down to `blame`.
    void account(Timestamp until, const Blame& blame, CpuId cpu = CpuId::None);

    std::vector<CpuId> cpus_;
    RowCursors rows_;
    /// Each waits for the next. The last is being gone through, and has no entry in `waiters_`.
    std::vector<Visit> visits_;
    std::vector<Waiter> waiters_;
    absl::flat_hash_set<ThreadId> visited_;
    absl::flat_hash_map<ThreadId, CpuId> lastCpus_;
    CauseTotals found_;
};

} // namespace weft
