#pragma once

#include "core/requests/scheduler.hpp"
#include "core/workspace/trace_workspace.hpp"

namespace weft {

/// Answers as soon as each stream has begun, long before the traces are read. If the reading is stopped before
/// that, the identity is empty.
Ticket requestTraceIdentity(Scheduler& scheduler, Receiver<TraceIdentity> receive);

} // namespace weft
