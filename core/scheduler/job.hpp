#pragma once

#include "core/scheduler/scheduler.hpp"

#include <chrono>
#include <utility>

namespace weft {

struct Index;
class Replay;

/// What a request may use during one chunk of its work.
class Chunk {
public:
    using Clock = std::chrono::steady_clock;

    Chunk(const Index& index, Replay& replay, Clock::time_point deadline)
        : index_(&index), replay_(&replay), deadline_(deadline) {}

    const Index& index() const { return *index_; }
    /// Shared by all jobs: seek before use. Where nobody has moved it, a seek to where it was left costs nothing.
    Replay& replay() const { return *replay_; }
    /// Other requests are waiting for their turn.
    bool timeIsUp() const { return Clock::now() >= deadline_; }

    /// Has `receive(result)` called on the ticket's thread, once this chunk has ended and unless it is cancelled by
    /// then.
    template <class Result>
    void deliver(const Receiver<Result>& receive, Result result) {
        deliveries_.emplace_back(
            [receive, shared = std::make_shared<Result>(std::move(result))] { receive(std::move(*shared)); });
    }

    std::vector<std::function<void()>> takeDeliveries() { return std::exchange(deliveries_, {}); }

private:
    const Index* index_;
    Replay* replay_;
    Clock::time_point deadline_;
    std::vector<std::function<void()>> deliveries_;
};

/// A request that reads the index in its own way.
class Job {
public:
    virtual ~Job() = default;

    /// Works for a few milliseconds, and tells whether it is done.
    ///
    /// Between steps the index may grow or be replaced, so a job keeps ids and positions, never pointers. Reading can
    /// throw IndexDamaged: the step is then repeated on a rebuilt index, so a job notes progress after it has read.
    /// Any other exception ends this job alone: see Ticket::onFailure(). What it delivered before a throw stays
    /// delivered.
    virtual bool step(Chunk& chunk) = 0;
};

/// Submits `step(chunk)` as a Job.
template <class Step>
Ticket submitSteps(Scheduler& scheduler, Priority priority, Step step) {
    struct StepJob : Job {
        explicit StepJob(Step function) : work(std::move(function)) {}
        bool step(Chunk& chunk) override { return work(chunk); }
        Step work;
    };
    return scheduler.submit(std::make_unique<StepJob>(std::move(step)), priority);
}

/// Submits a job of a single step, which delivers what `compute(chunk)` returns.
template <class Result, class Compute>
Ticket submitQuery(Scheduler& scheduler, Priority priority, Receiver<Result> receive, Compute compute) {
    return submitSteps(scheduler, priority, [receive = std::move(receive), compute = std::move(compute)](Chunk& chunk) {
        chunk.deliver<Result>(receive, compute(chunk));
        return true;
    });
}

} // namespace weft
