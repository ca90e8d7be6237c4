#pragma once

#include "core/state/bindings/departures.hpp"

namespace weft {

enum class Tracer : std::uint8_t { Other, LttngModules, LttngUst, Perf, Ftrace, Ltt };

/// What a trace's environment says about how to read its events. Texts are empty where it does not tell.
struct TracerProfile {
    /// `description` outlives it.
    explicit TracerProfile(const TraceDescription& description);

    Tracer tracer = Tracer::Other;
    bool isKernel = false;
    std::string tracerTitle;
    std::string host;
    std::string kernel;
    std::string architecture;
    /// Of a user-space trace: tells the process or user whose events it holds from others.
    std::string bufferOwner;
    const std::map<Tid, std::string>* savedThreadNames = nullptr;

    StateEncoding stateEncoding = StateEncoding::Reported;
    /// What to add to reach the kernel's own scale of priorities.
    std::int8_t priorityOffset = 0;
    std::int8_t wakePriorityOffset = 0;
    /// Its packets span the time that was traced, rather than just their own events.
    bool streamsTellCoverage = false;
    /// Nothing tells when it began to record a CPU, and a CPU without events has no stream.
    bool streamsAreJustEvents = false;
    /// It declares a system call's events only if that call was enabled.
    bool declaresEnabledCalls = false;
    /// Before Linux 3.18, a disk's cache flush has an event for its issue and none for its end.
    bool tellsEndOfFlushes = true;

    /// perf and ftrace put the name of an event's system before its own.
    std::string_view bareName(std::string_view event) const {
        return tracer == Tracer::Perf || tracer == Tracer::Ftrace ? event.substr(event.find(':') + 1) : event;
    }

    /// perf and ftrace begin each event's payload with the same fields, which LTTng would call its context.
    bool isCommonField(std::string_view name) const {
        return (tracer == Tracer::Perf && name.starts_with("perf_")) ||
               ((tracer == Tracer::Perf || tracer == Tracer::Ftrace) && name.starts_with("common_"));
    }
};

} // namespace weft
