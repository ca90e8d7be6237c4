#pragma once

#include "core/queries/events.hpp"
#include "tests/support/scripted_trace.hpp"

namespace weft::test {

/// Writes an event of a real LTTng trace again, at the script's present time and CPU. Arrays are left out.
void rewrite(const EventRecord& event, ScriptedTrace& script);

} // namespace weft::test
