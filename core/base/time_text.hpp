#pragma once

#include "core/base/time.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// Reads `1798908197.0234`, `+250ms`, `16:43:17.0234` or `2027-01-02 16:43:17.0234`, each also in square brackets.
/// `trace` gives the start for `+` and the day for a time without a date. Throws InputError.
Timestamp parseTime(std::string_view text, TimeRange trace);

/// Whether it has one of those forms.
bool isTime(std::string_view text);

/// Says that a time lies outside the trace, and what was likely meant. Empty if it lies within.
std::optional<std::string> explainOutside(std::string_view text, TimeRange trace);

/// `1798908197.023400000`
std::string formatSeconds(Timestamp time);

/// `16:43:17.023400000`, in local time.
std::string formatClock(Timestamp time);

/// `2027-01-02 16:43:17.023400000`, in local time.
std::string formatDateAndClock(Timestamp time);

/// At most four digits and a fitting unit: `11.98 µs`.
std::string formatDuration(Duration duration);

} // namespace weft
