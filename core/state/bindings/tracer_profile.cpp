#include "core/state/bindings/tracer_profile.hpp"

#include <charconv>

namespace weft {

namespace {

using Version = std::array<int, 3>;

Version parseVersion(std::string_view text) {
    Version version{};
    const char* next = text.data();
    const char* end = text.data() + text.size();
    for (int& part : version) {
        next = std::from_chars(next, end, part).ptr;
        if (next == end || *next++ != '.')
            break;
    }
    return version;
}

StateEncoding encodingOf(Tracer tracer, Version version, Version kernel) {
    if (tracer == Tracer::Ltt || (kernel != Version{} && kernel < Version{3, 9}))
        return StateEncoding::RawBefore3_9;
    if (kernel != Version{} && kernel < Version{4, 14})
        return StateEncoding::RawBefore4_14;
    if (tracer == Tracer::LttngModules) {
        const bool mended = version >= Version{2, 10, 12} || (version >= Version{2, 9, 15} && version < Version{2, 10});
        return mended ? StateEncoding::Reported : StateEncoding::Raw;
    }
    if (kernel >= Version{4, 14} && kernel < Version{4, 14, 64})
        return StateEncoding::Index;
    const bool shifted = (kernel >= Version{4, 14} && kernel < Version{4, 14, 102}) ||
                         (kernel >= Version{4, 15} && kernel < Version{4, 19, 8});
    return shifted ? StateEncoding::Shifted : StateEncoding::Reported;
}

Departure decodeRaw(std::int64_t state, StateEncoding encoding) {
    constexpr std::int64_t idle = 1026;
    const bool before4_14 = encoding != StateEncoding::Raw;
    // The bit above all states marks a preemption, and moves up whenever the kernel gains a state.
    if (state == 0 || state == 1024 || state == 2048 || state == 4096 || state == 256)
        return Departure::Preempted;
    if (state == 512)
        return encoding == StateEncoding::RawBefore4_14 ? Departure::Sleeps : Departure::Preempted;
    if (state == 64 || state == 128)
        return before4_14 == (state == 64) ? Departure::LikelyDies : Departure::LikelySleeps;
    if ((state & idle) == idle)
        return Departure::Sleeps;
    if (state & (16 | 32))
        return Departure::Dies;
    if (state & (4 | 8))
        return Departure::Stops;
    return state & 2 ? Departure::Blocks : state & 1 ? Departure::Sleeps : Departure::Unknown;
}

} // namespace

TracerProfile::TracerProfile(const TraceDescription& description) {
    const auto value = [&](std::initializer_list<const char*> keys) {
        for (const char* key : keys)
            if (const auto found = description.environment.find(key); found != description.environment.end())
                return found->second;
        return std::string();
    };
    const std::string name = value({"tracer_name"});
    const std::map<std::string, Tracer> tracers{{"lttng-modules", Tracer::LttngModules},
                                                {"lttng-ust", Tracer::LttngUst},
                                                {"perf", Tracer::Perf},
                                                {"ftrace", Tracer::Ftrace},
                                                {"ltt", Tracer::Ltt}};
    if (tracers.contains(name))
        tracer = tracers.at(name);
    else if (value({"domain"}) == "kernel")
        tracer = Tracer::LttngModules;
    isKernel = tracer != Tracer::Other && tracer != Tracer::LttngUst;
    mayFollowOneProgram = tracer == Tracer::Perf || tracer == Tracer::Ftrace;
    host = value({"hostname", "host"});
    kernel = value({"kernel_release", "release"});
    architecture = value({"machine"});
    tellsEndOfFlushes = tracer != Tracer::Ltt && (kernel.empty() || parseVersion(kernel) >= Version{3, 18});

    std::string versionText = value({"tracer_major"});
    for (const char* key : {"tracer_minor", "tracer_patchlevel"})
        if (const std::string part = value({key}); !part.empty())
            versionText += '.' + part;
    tracerTitle = name + (name.empty() || versionText.empty() ? "" : " ") + versionText;

    const Version version = parseVersion(versionText);
    stateEncoding = encodingOf(tracer, version, parseVersion(kernel));
    if (tracer == Tracer::LttngModules) {
        priorityOffset = 100;
        wakePriorityOffset = version <= Version{2, 7, 0} ? 0 : 100;
        streamsTellCoverage = true;
    }
}

Departure decodeDeparture(std::int64_t state, StateEncoding encoding) {
    switch (encoding) {
    case StateEncoding::Reported:
        if (state == 64 || state == 128)
            return Departure::LikelySleeps;
        return state == 16 ? Departure::DiesAndIsReaped : decodeRaw(state, StateEncoding::Raw);
    case StateEncoding::Shifted:
        return state == 256 ? Departure::PreemptedOrIdle : decodeDeparture(state >> 1, StateEncoding::Reported);
    case StateEncoding::Index:
        return state < 1 || state > 8 ? Departure::Preempted
                                      : decodeDeparture(std::int64_t{1} << (state - 1), StateEncoding::Reported);
    default: return decodeRaw(state, encoding);
    }
}

} // namespace weft
