#pragma once

#include "core/scheduler/job.hpp"

namespace weft {

/// Runs an analysis: `Work(index, query)`, then `work.advance(chunk)` until it tells that it is done, then
/// `work.result(index)`. Work that meets a damaged index is thrown away and begun anew, so it may change as it reads.
template <class Work, class Query, class Result>
Ticket submitAnalysis(Scheduler& scheduler, Priority priority, Query query, Receiver<Result> receive) {
    auto step = [query = std::move(query), receive = std::move(receive),
                 kept = std::unique_ptr<Work>()](Chunk& chunk) mutable {
        std::unique_ptr<Work> work = kept ? std::move(kept) : std::make_unique<Work>(chunk.index(), query);
        while (!work->advance(chunk)) {
            if (chunk.timeIsUp()) {
                kept = std::move(work);
                return false;
            }
        }
        chunk.deliver<Result>(receive, work->result(chunk.index()));
        return true;
    };
    return submitSteps(scheduler, priority, std::move(step));
}

} // namespace weft
