#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/wording/event_record.hpp"

namespace weft {

/// Up to `count` events from `first` on.
Ticket requestEvents(Scheduler& scheduler, Position first, std::uint32_t count,
                     Receiver<std::vector<EventRecord>> receive);

/// The last event at or before `time`, or the very first if there is none. Empty for a trace without events.
Ticket requestPositionAt(Scheduler& scheduler, Timestamp time, Receiver<std::optional<Position>> receive);

} // namespace weft
