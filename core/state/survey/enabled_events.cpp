#include "core/state/survey/enabled_events.hpp"

#include "core/state/bindings/call_rules.hpp"

#include <absl/container/flat_hash_set.h>

namespace weft {

namespace {

/// Any architecture has more calls than this, and a selection of calls has fewer.
constexpr int mostCalls = 100;
/// Just starting and stopping a tracer takes more different calls than this.
constexpr int fewestCallsOfAll = 10;
/// In a short trace, this many things may have begun and simply not ended yet.
constexpr std::uint64_t mostUnended = 3;

/// The events that begin or end one kind of thing.
using Part = std::tuple<Meaning, Mode, NameId>;

Part partOf(const Binding& type) {
    return {type.meaning, type.mode, type.name};
}

bool isNumberedCall(const Binding& type) {
    return type.meaning == Meaning::CallEntry && type.name == NameId::None;
}

/// What one trace's types amount to.
struct Census {
    absl::flat_hash_set<Part> declared;
    absl::flat_hash_set<Part> seen;
    int declaredCalls = 0;
    int seenCalls = 0;
    bool declaresCallExits = false;
    bool hasCallExits = false;
    /// The one event that perf and ftrace have for all calls, beside those for each.
    bool hasRawCalls = false;
    /// LTTng 0.x has one event for all calls, and only that.
    bool numbersAllCalls = false;

    void add(const Binding& type, bool occurs) {
        if (type.meaning == Meaning::None)
            return;
        declared.insert(partOf(type));
        declaredCalls += type.meaning == Meaning::CallEntry;
        declaresCallExits |= type.meaning == Meaning::CallExit;
        if (!occurs)
            return;
        seen.insert(partOf(type));
        seenCalls += type.meaning == Meaning::CallEntry;
        hasCallExits |= type.meaning == Meaning::CallExit;
        hasRawCalls |= isNumberedCall(type) && type.has(Role::OwnFlags);
        numbersAllCalls |= isNumberedCall(type) && !type.has(Role::Arguments);
    }

    bool hasAllCalls(const TracerProfile& profile) const {
        return hasRawCalls || numbersAllCalls ||
               (declaredCalls >= mostCalls && (profile.declaresEnabledCalls || seenCalls >= fewestCallsOfAll));
    }

    /// What is entered and never left would stay on the stack.
    bool ignores(const Binding& type, std::uint64_t count, const TracerProfile& profile) const {
        const bool mayYetEnd = count <= mostUnended && profile.tracer != Tracer::Ftrace;
        const auto lacks = [&](Meaning meaning, Mode mode = Mode::Unknown, NameId name = NameId::None) {
            return !(mayYetEnd ? declared : seen).contains({meaning, mode, name});
        };
        // With both, each call would count twice.
        if (hasRawCalls && type.topics.has(Topic::Syscalls) && type.name != NameId::None)
            return true;
        switch (type.meaning) {
        case Meaning::CallEntry:
            if (!hasCallExits)
                return !(declaresCallExits && mayYetEnd && seenCalls <= static_cast<int>(mostUnended));
            // LTTng enables a call's two events together, and only the others let one choose.
            return profile.streamsAreJustEvents && !hasAllCalls(profile) && lacks(Meaning::CallExit) &&
                   lacks(Meaning::CallExit, Mode::Unknown, type.name);
        case Meaning::HandlerEntry: return lacks(Meaning::HandlerExit, type.mode, type.name);
        case Meaning::SoftIrqRaise:
            return lacks(Meaning::HandlerEntry, Mode::SoftIrq) || lacks(Meaning::HandlerExit, Mode::SoftIrq);
        case Meaning::TimerEntry: return lacks(Meaning::TimerExit);
        case Meaning::DiskIssue: return lacks(Meaning::DiskComplete);
        case Meaning::FunctionEntry: return lacks(Meaning::FunctionExit);
        default: return false;
        }
    }
};

EnumSet<Subtopic> subtopicsOf(const Binding& type) {
    const FileEffect effect = type.call ? type.call->effect : FileEffect::None;
    switch (type.meaning) {
    case Meaning::CallEntry:
        return effect == FileEffect::Read    ? EnumSet{Subtopic::Reads}
               : effect == FileEffect::Write ? EnumSet{Subtopic::Writes}
                                             : EnumSet<Subtopic>();
    case Meaning::Exit: return {Subtopic::Exits};
    case Meaning::Free: return {Subtopic::Frees};
    case Meaning::WakeSent: return {Subtopic::WakeSendings};
    case Meaning::WakeArrived: return {Subtopic::WakeArrivals};
    case Meaning::WakeNew: return {Subtopic::FirstWakeups};
    case Meaning::Migrate: return {Subtopic::Migrations};
    case Meaning::DiskRequeue: return {Subtopic::Requeues};
    case Meaning::DiskIssue: return type.has(Role::Size) ? EnumSet{Subtopic::DiskSizes} : EnumSet<Subtopic>();
    default: return {};
    }
}

/// An end without its beginning tells nothing.
bool onlyEnds(const Binding& type) {
    return type.meaning == Meaning::CallExit || type.meaning == Meaning::HandlerExit ||
           type.meaning == Meaning::DiskComplete || type.meaning == Meaning::FunctionExit;
}

} // namespace

EnabledEvents::EnabledEvents(const Bindings& bindings, std::span<const std::uint64_t> counts)
    : channels(bindings.channels().size()) {
    const auto traceOf = [&](TypeId type) { return bindings.channels()[bindings.channelOf(type)].trace; };
    std::map<std::size_t, Census> censuses;
    for (std::size_t number = 0; number < counts.size(); ++number) {
        const auto id = idAt<TypeId>(number);
        censuses[traceOf(id)].add(bindings.of(id), counts[number] > 0);
    }

    for (std::size_t number = 0; number < counts.size(); ++number) {
        if (counts[number] == 0)
            continue;
        const auto id = idAt<TypeId>(number);
        const Binding& type = bindings.of(id);
        const Census& census = censuses[traceOf(id)];
        const TracerProfile& profile = bindings.profile(traceOf(id));
        Coverage& channel = channels[bindings.channelOf(id)];
        channel.tallies.add(type.tally);
        if (census.ignores(type, counts[number], profile)) {
            ignoredTypes.push_back(id);
        } else if (!onlyEnds(type)) {
            channel.topics.add(type.topics);
            channel.subtopics.add(subtopicsOf(type));
            if (type.meaning != Meaning::CallEntry || !census.hasAllCalls(profile))
                continue;
            channel.subtopics.add(Subtopic::AllCalls);
            // Without the architecture, a call's number does not tell what it does.
            if (!census.hasRawCalls || !profile.architecture.empty())
                channel.subtopics.add({Subtopic::Reads, Subtopic::Writes});
        }
    }
}

} // namespace weft
