#pragma once

#include "core/state/actions.hpp"
#include "core/store/schema.hpp"

namespace weft {

enum class Tracer : std::uint8_t { Other, LttngModules, LttngUst, Perf, Ftrace, Ltt };

/// How a switch's `prev_state` is encoded.
enum class StateEncoding : std::uint8_t {
    RawBefore3_9, ///< The task's own state bits, as for the next two.
    RawBefore4_14,
    Raw,
    Index,    ///< The kernel's own tracepoint in early 4.14.
    Shifted,  ///< The kernel's own tracepoint from 4.14.64 until it was mended in 4.20.
    Reported, ///< One bit per state that /proc shows.
};

/// What a trace's environment says about how to read its events. Texts are empty where it does not tell.
struct TracerProfile {
    explicit TracerProfile(const TraceDescription& description);

    Tracer tracer = Tracer::Other;
    bool isKernel = false;
    std::string tracerTitle;
    std::string host;
    std::string kernel;
    std::string architecture;

    StateEncoding stateEncoding = StateEncoding::Reported;
    /// What to add to reach the kernel's own scale of priorities.
    int priorityOffset = 0;
    int wakePriorityOffset = 0;
    /// Its packets span the time that was traced, rather than just their own events.
    bool streamsTellCoverage = false;
    /// It may have recorded one program's events only, and its trace does not say.
    bool mayFollowOneProgram = false;
    /// Before Linux 3.18, a disk's cache flush has an event for its issue and none for its end.
    bool tellsEndOfFlushes = true;

    /// perf and ftrace begin each event's payload with the same fields, which LTTng would call its context.
    bool isCommonField(std::string_view name) const {
        return (tracer == Tracer::Perf && name.starts_with("perf_")) ||
               ((tracer == Tracer::Perf || tracer == Tracer::Ftrace) && name.starts_with("common_"));
    }
};

Departure decodeDeparture(std::int64_t state, StateEncoding encoding);

} // namespace weft
