#pragma once

#include "core/requests/scheduler.hpp"

#include <limits>

namespace weft {

enum class OutputFormat : std::uint8_t { Text, Json, Csv };

struct EventExport {
    TimeRange range{Timestamp::min(), Timestamp::max()};
    std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
    OutputFormat format = OutputFormat::Text;
    /// Takes whole lines, on the scheduler's thread, so that a slow reader holds the export back instead of filling
    /// memory. Returning false ends the export.
    std::function<bool(std::string_view)> write;
};

/// Writes a line per event, and delivers how many there were.
Ticket requestEventExport(Scheduler& scheduler, EventExport query, Receiver<std::uint64_t> receive);

} // namespace weft
