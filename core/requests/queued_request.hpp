#pragma once

#include "core/requests/replay_request.hpp"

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
    /// What it has delivered since the scheduler last looked.
    std::vector<std::function<void()>> deliveries;

    void collect(Chunk& chunk) {
        for (auto& delivery : chunk.takeDeliveries())
            deliveries.push_back(std::move(delivery));
    }
};

} // namespace weft
