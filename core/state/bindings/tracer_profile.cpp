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
    streamsAreJustEvents = tracer == Tracer::Perf || tracer == Tracer::Ftrace;
    declaresEnabledCalls = tracer == Tracer::Perf;
    if (tracer == Tracer::LttngUst)
        bufferOwner = value({"vpid"}) + ' ' + value({"tracer_buffering_id"}) + ' ' + value({"architecture_bit_width"});
    savedThreadNames = &description.threadNames;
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
        declaresEnabledCalls = version >= Version{2, 13};
    }
}

} // namespace weft
