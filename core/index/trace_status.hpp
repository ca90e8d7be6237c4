#pragma once

#include "core/base/ids.hpp"
#include "core/base/time.hpp"

#include <optional>
#include <string>
#include <vector>

namespace weft {

enum class Phase : std::uint8_t {
    Reading, ///< Requests are answered from the part that has been read.
    Complete,
    Stopped, ///< By the user. The part that was read stays open, and is not cached.
    Failed,  ///< Requests are not answered any more.
};

/// How far the opening of a trace has come.
struct TraceStatus {
    Phase phase = Phase::Reading;
    /// From 0 to 1.
    double progress = 0;
    /// The events that can be asked for.
    std::uint64_t events = 0;
    /// From the first of those events to the last. Empty while there are none.
    std::optional<TimeRange> read;
    /// `read`, and while reading also the time that is still to come as far as the trace tells it.
    std::optional<TimeRange> expected;
    /// Whether times can be shown as dates.
    bool clockIsWallTime = false;
    /// Sentences about what had to be left out.
    std::vector<std::string> problems;
    /// A sentence, if only some threads were traced.
    std::string limit;
    /// Why it failed, in one sentence.
    std::string error;
};

} // namespace weft
