#pragma once

#include "core/decoder/trace_reader.hpp"

#include <chrono>

namespace weft {

/// Shares a trace's streams among forked workers, and passes their blocks on to the parent process.
/// A worker that dies is replaced. If it crashes or hangs twice on one stream, the rest of that stream is given up.
/// If it is killed from outside twice, the import fails, since the stream may well be sound.
void superviseWorkers(TraceReader& reader, unsigned workers, std::chrono::seconds patience);

/// A share of 1 tells the parent that nothing more follows.
void sendProgress(double share);

} // namespace weft
