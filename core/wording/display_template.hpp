#pragma once

#include "core/wording/event_record.hpp"

// A display template words an event type's fields in the user's way: `read {count} bytes from {fd}`.
// `{field}` is the field as the list shows it, a text without its quotes. `{field:x}` and `{field:d}` are an integer
// in hexadecimal and decimal. `{{` and `}}` are braces.

namespace weft {

/// What cannot be filled in stays as it was written.
std::string applyTemplate(std::string_view pattern, const EventRecord& event);

/// A sentence about the first thing that is wrong with it, for a type that has these fields. Empty if nothing is.
std::string templateProblem(std::string_view pattern, const std::vector<std::string>& fields);

} // namespace weft
