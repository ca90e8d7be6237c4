#pragma once

#include "core/decoder/trace_reader.hpp"
#include "core/import/import.hpp"

namespace weft {

/// Reads the chunks and copies of one CTF trace. Throws OpenError.
std::unique_ptr<TraceReader> openCtf(const TraceSource& source, const std::filesystem::path& scratch);

} // namespace weft
