#include "core/state/bindings/bindings.hpp"

#include "core/state/bindings/event_rules.hpp"
#include "core/state/bindings/same_event.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft {

namespace {

/// LTTng names its clock after the boot. That tells machines of one name apart, and finds a container's host.
std::string_view bootOf(const TraceDescription& description, const TracerProfile& profile) {
    const bool isLttng = profile.tracer == Tracer::LttngModules || profile.tracer == Tracer::LttngUst;
    return isLttng ? std::string_view(description.clockIdentity) : std::string_view();
}

/// Of two kernel traces that do not name their boot.
bool mayBeOfOneRun(const TracerProfile& one, const TracerProfile& other) {
    const auto agree = [](const std::string& a, const std::string& b) { return a == b || a.empty() || b.empty(); };
    return one.isKernel && other.isKernel && agree(one.host, other.host) && agree(one.kernel, other.kernel);
}

} // namespace

Bindings::Bindings(const EventStore& store, NameTable& names) {
    for (const auto& trace : store.traces())
        profiles_.emplace_back(trace->description);
    assignHosts(store);

    types_.reserve(store.typeCount());
    std::vector<std::size_t> firstChannels;
    for (std::size_t trace = 0; trace < profiles_.size(); ++trace) {
        const TraceDescription& description = store.traces()[trace]->description;
        const std::size_t first = firstChannels.emplace_back(channels_.size());
        channels_.resize(first + std::max<std::size_t>(description.channels.size(), 1), {trace, hostOfTrace_[trace]});
        for (const EventType& type : description.types) {
            const Binding& binding = types_.emplace_back(bindEventType(type, profiles_[trace], names));
            channelOfType_.push_back(static_cast<std::uint32_t>(first + type.channel));
            channels_.at(first + type.channel).declaresSwitches |= binding.meaning == Meaning::Switch;
        }
    }
    for (const EventStore::Stream& stream : store.streams()) {
        Stream bound{.host = hostOfTrace_[stream.traceIndex],
                     .profile = &profiles_[stream.traceIndex],
                     .channel = firstChannels[stream.traceIndex] + stream.description->channel};
        if (bound.channel >= channels_.size())
            throw IndexDamaged();
        if (const auto cpu = stream.description->cpu; cpu && *cpu < maxCpus)
            bound.cpu = makeCpuId(bound.host, *cpu);
        streams_.push_back(bound);
    }
}

bool Bindings::needsEvents(std::span<const std::shared_ptr<const StoredTrace>> traces) {
    std::vector<TracerProfile> unnamed;
    for (const auto& trace : traces) {
        const TracerProfile profile(trace->description);
        if (!bootOf(trace->description, profile).empty())
            continue;
        if (std::ranges::any_of(unnamed, [&](const TracerProfile& other) { return mayBeOfOneRun(profile, other); }))
            return true;
        if (profile.isKernel)
            unnamed.push_back(profile);
    }
    return false;
}

bool Bindings::isOneOfSeveralKernels(std::size_t trace) const {
    return profiles_[trace].isKernel && std::ranges::count_if(profiles_, &TracerProfile::isKernel) > 1;
}

void Bindings::assignHosts(const EventStore& store) {
    const auto boot = [&](std::size_t trace) { return bootOf(store.traces()[trace]->description, profiles_[trace]); };
    const auto sameHost = [&](std::size_t one, std::size_t other) {
        if (!boot(one).empty() && !boot(other).empty())
            return boot(one) == boot(other);
        if (!profiles_[one].isKernel || !profiles_[other].isKernel)
            return profiles_[one].host == profiles_[other].host;
        // Two kernel traces that nothing ties to one boot would corrupt each other's state.
        return boot(one).empty() && boot(other).empty() && mayBeOfOneRun(profiles_[one], profiles_[other]) &&
               areOfOneRun(store, profiles_, one, other);
    };

    // Kernel traces go first, so that they name their hosts.
    std::vector<std::size_t> founders;
    std::vector<std::size_t> placed;
    hostOfTrace_.resize(profiles_.size());
    for (const bool kernel : {true, false}) {
        for (std::size_t trace = 0; trace < profiles_.size(); ++trace) {
            if (profiles_[trace].isKernel != kernel)
                continue;
            const auto kin = std::ranges::find_if(placed, [&](std::size_t other) {
                // A user-space trace without a boot must not tie two hosts together.
                return (profiles_[other].isKernel || std::ranges::count(founders, other) > 0) && sameHost(trace, other);
            });
            hostOfTrace_[trace] = kin == placed.end() ? idAt<HostId>(founders.size()) : hostOfTrace_[*kin];
            if (kin == placed.end())
                founders.push_back(trace);
            placed.push_back(trace);
        }
    }

    for (const std::size_t trace : founders) {
        const std::string base = profiles_[trace].host.empty() && founders.size() > 1 ? "host" : profiles_[trace].host;
        std::string name = base;
        for (int copy = 2; std::ranges::find(hostNames_, name) != hostNames_.end(); ++copy)
            name = fmt::format("{}#{}", base, copy);
        hostNames_.push_back(name);
    }
}

std::string placeholderFor(Numbering numbering, std::int64_t number) {
    switch (numbering) {
    case Numbering::Syscall: return fmt::format("syscall {}", number);
    case Numbering::CompatSyscall: return fmt::format("32-bit syscall {}", number);
    case Numbering::Irq: return fmt::format("IRQ {}", number);
    case Numbering::SoftIrq: return fmt::format("softirq {}", number);
    case Numbering::Trap: return fmt::format("trap {}", number);
    case Numbering::Disk: return number == 0 ? "disk" : fmt::format("{}:{}", number >> 20, number & 0xFFFFF);
    case Numbering::Kprobe:
    case Numbering::None: break;
    }
    return fmt::format("{:#x}", static_cast<std::uint64_t>(number));
}

} // namespace weft
