#pragma once

#include "core/filter/filter.hpp"
#include "core/scheduler/scheduler.hpp"

#include <limits>

namespace weft {

enum class OutputFormat : std::uint8_t { Text, Json, Csv };

struct EventExport {
    TimeRange range{Timestamp::min(), Timestamp::max()};
    Filter filter;
    std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
    OutputFormat format = OutputFormat::Text;
    /// Takes whole lines, on the scheduler's thread, so that a slow reader holds the export back instead of filling
    /// memory. Returning false ends the export.
    std::function<bool(std::string_view)> write;
    /// Told how far it has come, from 0 to 1, some ten times a second. May be empty.
    Receiver<double> onProgress;
};

/// Writes a line per matching event, and delivers how many there were.
Ticket requestEventExport(Scheduler& scheduler, EventExport query, Receiver<std::uint64_t> receive);

} // namespace weft
