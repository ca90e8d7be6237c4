#pragma once

#include "core/base/errors.hpp"
#include "core/scheduler/replay_request.hpp"

namespace weft {

/// A request in the scheduler's queue: a job, or else a replay.
struct QueuedRequest {
    std::shared_ptr<Ticket::Flags> flags;
    Priority priority = Priority::Normal;
    std::unique_ptr<Job> job;
    /// Its start and count follow its progress.
    ReplayRequest replay;
    bool begun = false;
    bool done = false;
    /// Why it ended early, or empty.
    std::string failure;
    /// What it has delivered since the scheduler last looked.
    std::vector<std::function<void()>> deliveries;

    bool hasFailed() const { return !failure.empty(); }

    void fail(const std::exception& error) {
        failure = describeFailure(error);
        done = true;
    }

    /// Runs a part of its work, unless it has failed. Damage is not the request's fault, and is passed on.
    template <class Work>
    void attempt(Work work) {
        try {
            if (!hasFailed())
                work();
        } catch (const IndexDamaged&) {
            throw;
        } catch (const std::exception& error) {
            fail(error);
        }
    }

    void collect(Chunk& chunk) {
        for (auto& delivery : chunk.takeDeliveries())
            deliveries.push_back(std::move(delivery));
    }
};

} // namespace weft
