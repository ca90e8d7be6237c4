#pragma once

#include "core/decoder/trace_reader.hpp"
#include "core/import/import.hpp"

namespace weft {

/// Reads trace-cmd's trace.dat, with a channel for each instance and a stream for each of its CPUs. Throws OpenError.
std::unique_ptr<TraceReader> openFtrace(const TraceLocation& location, const std::filesystem::path& scratch);

} // namespace weft
