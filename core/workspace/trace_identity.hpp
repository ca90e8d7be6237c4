#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/workspace/trace_workspace.hpp"

namespace weft {

/// Finds the files under `dataFolder` that hold work on the traces. It answers as soon as each stream has begun, long
/// before the traces are read, unless it takes their threads to tell whether a file of format 1 is theirs.
Ticket requestTraceIdentity(Scheduler& scheduler, std::filesystem::path dataFolder, Receiver<TraceIdentity> receive);

} // namespace weft
