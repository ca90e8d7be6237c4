#pragma once

#include "core/requests/scheduler.hpp"
#include "core/workspace/trace_workspace.hpp"

namespace weft {

/// Answers as soon as the traces have been found, long before they are read.
Ticket requestTraceIdentity(Scheduler& scheduler, Receiver<TraceIdentity> receive);

} // namespace weft
