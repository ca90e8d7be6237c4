#pragma once

#include "core/search/search.hpp"

namespace weft {

/// A line that a program logged.
struct LogMark {
    ThreadId thread = ThreadId::None;
    Position position{};
    Timestamp time;
    /// On one line, and cut if it is long.
    std::string text;
    /// The lines that share its pixel, itself included. It is the first of them.
    std::uint64_t count = 1;
};

/// The log lines of the Thread rows in `query`, in time order. A trace without any answers at once.
Ticket requestLogMarks(Scheduler& scheduler, MarkQuery query, Receiver<std::vector<LogMark>> receive);

} // namespace weft
