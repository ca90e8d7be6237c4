#pragma once

#include "core/requests/scheduler.hpp"
#include "core/workspace/trace_workspace.hpp"

namespace weft {

/// Answers as soon as each stream has begun, long before the traces are read.
Ticket requestTraceIdentity(Scheduler& scheduler, Receiver<TraceIdentity> receive);

} // namespace weft
