#pragma once

#include "core/index/replay.hpp"
#include "core/wording/event_record.hpp"

namespace weft {

/// `state` is as for FieldText.
EventRecord describeEvent(const Index& index, const Event& event, const State* state);

inline EventRecord describeEvent(const Index& index, const Event& event, const State& state) {
    return describeEvent(index, event, &state);
}

/// Leaves `replay` just before the event. Empty past the last.
std::optional<EventRecord> readEvent(const Index& index, Replay& replay, Position position);

} // namespace weft
