#pragma once

#include "core/decoder/trace_reader.hpp"

namespace weft {

/// Decodes these streams from their beginning and sends them to the parent process, always going on with the one that
/// is furthest behind.
void decodeStreams(TraceReader& reader, std::span<const std::uint32_t> streams);

} // namespace weft
