#pragma once

#include "core/state/vocabulary.hpp"

namespace weft {

/// How to record a topic that a trace lacks.
struct RecordingAdvice {
    /// "context switches"
    std::string_view subject;
    /// "sched_switch"
    std::string_view events;
    /// "lttng enable-event --kernel sched_switch"
    std::string_view command;
};

RecordingAdvice recordingAdvice(Topic topic);

} // namespace weft
