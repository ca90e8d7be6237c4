#pragma once

#include "core/scheduler/job.hpp"

#include <limits>
#include <variant>

namespace weft {

struct Event;

/// Asks for a range of events, with the state. Requests whose ranges overlap share one pass over them.
///
/// Hooks run on the scheduler's thread, and any may be empty. `chunk.replay()` is the shared pass: they read its state
/// and do not move it. After a cancellation no hook is called beyond the current chunk. A hook that throws ends its
/// own request, as a Job does, and the others in the pass go on.
struct ReplayRequest {
    /// The first event, or the time from which events are wanted.
    std::variant<Position, Timestamp> start = Position{0};
    // It ends at whichever comes first, or with the events that have been read.
    /// Events at this time are included.
    Timestamp endTime = Timestamp::max();
    /// The first event that is not wanted.
    Position endPosition{std::numeric_limits<std::uint64_t>::max()};
    std::uint64_t count = std::numeric_limits<std::uint64_t>::max();

    std::function<void(Chunk&)> beforeRequest;
    std::function<void(Chunk&)> beforeChunk;
    /// Sees the state before the event.
    std::function<void(Chunk&, const Event&)> beforeUpdate;
    /// Sees the state after it. Returning false ends the request.
    std::function<bool(Chunk&, const Event&)> afterUpdate;
    std::function<void(Chunk&)> afterChunk;
    std::function<void(Chunk&)> afterRequest;
};

} // namespace weft
