#pragma once

#include "core/decoder/trace_reader.hpp"
#include "core/import/import.hpp"

namespace weft {

/// Reads a marker trace of LTTng 0.x, in the formats from 2.3 to 2.6. Throws OpenError.
std::unique_ptr<TraceReader> openLtt(const TraceLocation& location);

struct LttFile {
    std::filesystem::path path;
    std::string_view bytes;
    /// A sentence, if it could not be opened.
    std::string failure;
};

/// The same for files in memory, which must outlive the reader.
std::unique_ptr<TraceReader> openLtt(const std::filesystem::path& folder, std::span<const LttFile> files);

} // namespace weft
