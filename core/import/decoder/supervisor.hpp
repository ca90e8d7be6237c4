#pragma once

#include "core/import/decoder/trace_reader.hpp"

#include <chrono>

namespace weft {

/// Shares a trace's streams among forked workers, and passes their blocks on to the parent process.
/// A worker that dies is replaced. If it dies twice on one stream, the rest of that stream is given up.
void superviseWorkers(TraceReader& reader, unsigned workers, std::chrono::seconds patience);

/// A share of 1 tells the parent that nothing more follows.
void sendProgress(double share);

} // namespace weft
