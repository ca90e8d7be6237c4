#pragma once

#include "core/decoder/trace_reader.hpp"
#include "core/import/import.hpp"

namespace weft {

/// Has the installed `perf` convert a perf.data file to CTF in `scratch`, and reads that. Throws OpenError.
std::unique_ptr<TraceReader> openPerf(const TraceLocation& location, const std::filesystem::path& scratch);

} // namespace weft
