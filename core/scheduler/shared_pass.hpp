#pragma once

#include "core/scheduler/queued_request.hpp"

#include <span>

namespace weft {

/// Serves one chunk of replay requests. It starts where the earliest of those with `priority` stands, takes along all
/// others that stand there, and ends no later than where the next one waits, so that this one can join.
void runSharedPass(const Index& index, Replay& pass, std::span<QueuedRequest* const> requests, Priority priority);

} // namespace weft
