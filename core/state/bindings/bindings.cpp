#include "core/state/bindings/bindings.hpp"

#include "core/state/bindings/event_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft {

namespace {

/// Any architecture has more calls than this, and a selection of calls has fewer.
constexpr std::ptrdiff_t mostCalls = 100;

} // namespace

Bindings::Bindings(const EventStore& store, NameTable& names) {
    for (const auto& trace : store.traces())
        profiles_.emplace_back(trace->description);
    assignHosts(store);

    std::vector<std::vector<Binding*>> typesOfHost(hostNames_.size());
    types_.reserve(store.typeCount());
    for (std::size_t trace = 0; trace < profiles_.size(); ++trace)
        for (const EventType& type : store.traces()[trace]->description.types)
            typesOfHost[raw(hostOfTrace_[trace])].push_back(
                &types_.emplace_back(bindEventType(type, profiles_[trace], names)));
    coverage_.resize(hostNames_.size());
    for (std::size_t host = 0; host < hostNames_.size(); ++host)
        reconcile(idAt<HostId>(host), typesOfHost[host]);

    for (const EventStore::Stream& stream : store.streams()) {
        Stream bound{.host = hostOfTrace_[stream.traceIndex], .profile = &profiles_[stream.traceIndex]};
        if (const auto cpu = stream.description->cpu; cpu && *cpu < maxCpus)
            bound.cpu = makeCpuId(bound.host, *cpu);
        const std::vector<EventType>& types = stream.trace->description.types;
        for (std::size_t type = 0; type < types.size(); ++type)
            if (types[type].channel == stream.description->channel)
                bound.topics.add(types_[stream.firstType + type].topics);
        bound.switchesTellThread = bound.profile->isKernel && coverage_[raw(bound.host)].topics.has(Topic::Switches);
        streams_.push_back(bound);
    }
}

void Bindings::assignHosts(const EventStore& store) {
    // LTTng names its clock after the boot. That tells machines of one name apart, and finds a container's host.
    const auto bootOf = [&](std::size_t trace) {
        const Tracer tracer = profiles_[trace].tracer;
        const bool isLttng = tracer == Tracer::LttngModules || tracer == Tracer::LttngUst;
        return isLttng ? store.traces()[trace]->description.clockIdentity : std::string();
    };
    const auto sameHost = [&](std::size_t one, std::size_t other) {
        if (!bootOf(one).empty() && !bootOf(other).empty())
            return bootOf(one) == bootOf(other);
        // Two kernel traces that nothing ties to one boot would corrupt each other's state.
        return profiles_[one].host == profiles_[other].host && !(profiles_[one].isKernel && profiles_[other].isKernel);
    };

    // Kernel traces go first, so that they name their hosts.
    std::vector<std::size_t> founders;
    hostOfTrace_.resize(profiles_.size());
    for (const bool kernel : {true, false}) {
        for (std::size_t trace = 0; trace < profiles_.size(); ++trace) {
            if (profiles_[trace].isKernel != kernel)
                continue;
            const auto founder =
                std::ranges::find_if(founders, [&](std::size_t other) { return sameHost(trace, other); });
            hostOfTrace_[trace] = idAt<HostId>(founder - founders.begin());
            if (founder == founders.end())
                founders.push_back(trace);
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

void Bindings::reconcile(HostId host, const std::vector<Binding*>& types) {
    const auto count = [&](auto test) {
        return std::ranges::count_if(types, [&](const Binding* type) { return test(*type); });
    };
    const auto has = [&](Meaning meaning) {
        return count([&](const Binding& type) { return type.meaning == meaning; }) > 0;
    };
    const auto disable = [](Binding& type) {
        type.meaning = Meaning::None;
        type.topics = {};
    };

    // With both the numbered and the named events of perf and ftrace, each call would count twice.
    const auto isNumberedCall = [](const Binding& type) {
        return type.meaning == Meaning::CallEntry && type.name == NameId::None;
    };
    const bool rawCalls =
        count([&](const Binding& type) { return isNumberedCall(type) && type.has(Role::OwnFlags); }) > 0;
    for (Binding* type : types)
        if (rawCalls && type->topics.has(Topic::Syscalls) && type->name != NameId::None)
            disable(*type);

    // What is entered and never left would stay on the stack.
    const bool callsEnd = has(Meaning::CallExit);
    const bool timersEnd = has(Meaning::TimerExit);
    const bool requestsEnd = has(Meaning::DiskComplete);
    const bool wakeupsArrive = has(Meaning::WakeArrived);
    const auto hasHandler = [&](Meaning meaning, Mode mode, NameId name) {
        return count([&](const Binding& other) {
                   return other.meaning == meaning && other.mode == mode && other.name == name;
               }) > 0;
    };
    for (Binding* type : types) {
        if ((type->meaning == Meaning::CallEntry && !callsEnd) ||
            (type->meaning == Meaning::DiskIssue && !requestsEnd) ||
            (type->meaning == Meaning::HandlerEntry && !hasHandler(Meaning::HandlerExit, type->mode, type->name)) ||
            (type->meaning == Meaning::SoftIrqRaise && !hasHandler(Meaning::HandlerEntry, Mode::SoftIrq, NameId::None)))
            disable(*type);
        else if (type->meaning == Meaning::TimerEntry && !timersEnd)
            type->meaning = Meaning::None;
        else if (type->meaning == Meaning::WakeSent && !wakeupsArrive)
            type->meaning = Meaning::WakeComplete;
    }

    Coverage& coverage = coverage_[raw(host)];
    for (const Binding* type : types)
        coverage.topics.add(type->topics);
    const auto namedCalls = count([](const Binding& type) { return type.meaning == Meaning::CallEntry; });
    const bool numbersAll =
        count([&](const Binding& type) { return isNumberedCall(type) && !type.has(Role::Arguments); }) > 0;
    coverage.allCalls = rawCalls || numbersAll || namedCalls >= mostCalls;
    coverage.exits = has(Meaning::Exit);
    coverage.frees = has(Meaning::Free);
    coverage.firstWakeups = has(Meaning::WakeNew);
    coverage.requeues = has(Meaning::DiskRequeue);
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
