#pragma once

#include "core/base/time.hpp"

#include <optional>
#include <string>
#include <vector>

// Users' files are named by these, so they must come out the same in every release. They rest only on what the tracer
// wrote, never on what an importer makes of it, such as markers and the numbers of streams.

namespace weft {

struct Index;

struct TraceNames {
    /// The most lasting first: its session's, its UUID's, and that of each stream's first event from the earliest on.
    /// When an empty stream fills, the name that was first is still among them.
    std::vector<std::string> names;
    /// What format 1 may have called it.
    std::vector<std::string> formatOneNames;
    /// Its end lies in the far future if it is not known yet.
    TimeRange range;
};

/// Empty while some stream has yet to give its first event. A trace without events has no names.
std::optional<TraceNames> namesOf(const Index& index, std::size_t trace);

bool isFormatOneName(std::string_view name);

} // namespace weft
