#include "core/state/survey/observations.hpp"

#include "core/state/bindings/disk_events.hpp"
#include "core/state/survey/look_ahead.hpp"

namespace weft {

namespace {

/// Stopping a tracer and starting it again takes longer.
constexpr Duration shortestPause = std::chrono::milliseconds(1);
constexpr Duration longestWayToDump = std::chrono::milliseconds(10);

Step::Kind stepOf(Departure departure) {
    switch (departure) {
    case Departure::Preempted: return Step::Kind::IsPreempted;
    case Departure::Sleeps:
    case Departure::Blocks:
    case Departure::Stops:
    case Departure::LikelySleeps: return Step::Kind::FallsAsleep;
    default: return Step::Kind::Leaves;
    }
}

} // namespace

Observations::Observations(const EventStore& store, const Bindings& bindings, const Sources& sources, NameTable& names)
    : counts(store.typeCount()), traces(store.traces().size()), chains(sources.all().size()), store_(&store),
      bindings_(&bindings), sources_(&sources), names_(&names), cursor_(store), copyFinder_(store, bindings),
      rhythms_(store.typeCount()) {
    for (const EventStore::Stream& stream : store.streams())
        streams_.push_back({stream.traceIndex, !bindings.profile(stream.traceIndex).streamsTellCoverage});
}

void Observations::readUntil(Position end) {
    for (const StoredEvent* item = nullptr; position_ < end && (item = cursor_.peek()); cursor_.advance()) {
        if (item->isMarker()) {
            if (!readMarker(*item))
                return;
            continue;
        }
        const Moment at{position_, item->time};
        Stream& stream = streams_[raw(item->stream)];
        Trace& trace = traces[stream.trace];
        if (!trace.first) {
            if (!startTrace(stream.trace, at))
                return;
        } else if (at.time - trace.last.time >= shortestPause) {
            const bool isBusy = std::ranges::any_of(cpus, [&](const auto& cpu) {
                return (cpu.second.thread > 0 || cpu.second.madeCalls) && cpu.first != CpuId::None &&
                       hostOf(cpu.first) == bindings_->hostOfTrace(stream.trace);
            });
            trace.silences.push_back({trace.last.next(), at, isBusy});
        }
        if (!stream.isPresent && !stream.hasEnded)
            setPresent(item->stream, at, true);
        trace.last = at;
        time_ = at.time;
        readEvent({*item, bindings_->of(item->type), bindings_->of(item->stream)}, stream);
        position_ = position_ + 1;
    }
}

bool Observations::hasEnded() {
    return std::ranges::all_of(store_->streams(), [](const auto& stream) { return stream.stored->ended; }) &&
           !cursor_.peek();
}

bool Observations::hasEnded(std::size_t trace) const {
    const std::vector<StreamPlace> places = cursor_.places();
    for (std::size_t stream = 0; stream < streams_.size(); ++stream)
        if (streams_[stream].trace == trace && !streams_[stream].hasEnded &&
            places[stream].notBefore != Timestamp::max())
            return false;
    return true;
}

Coverage Observations::seenSince(std::size_t trace, Timestamp begin) const {
    // Events are disabled and enabled one after another, so only the middle of the time tells.
    const TimeRange middle{begin + (time_ - begin) / 3, time_ - (time_ - begin) / 3};
    Coverage seen;
    for (std::size_t number = 0; number < rhythms_.size(); ++number) {
        const auto type = idAt<TypeId>(number);
        const Rhythm& rhythm = rhythms_[number];
        const bool rests = rhythm.last < middle.begin || overlap(rhythm.rest, middle) == middle;
        if (!rests && bindings_->channels()[bindings_->channelOf(type)].trace == trace) {
            seen.topics.add(bindings_->of(type).topics);
            seen.tallies.add(bindings_->of(type).tally);
        }
    }
    seen.topics.remove({Topic::Syscalls});
    return seen;
}

bool Observations::startTrace(std::size_t trace, Moment at) {
    const std::vector<StreamPlace> places = cursor_.places();
    std::vector<SourceChange> found;
    for (std::size_t number = 0; number < streams_.size(); ++number) {
        const auto id = idAt<StreamId>(number);
        if (streams_[number].trace != trace || !streams_[number].isPresent)
            continue;
        const std::optional<Mention> thread = lookAheadForThread(*store_, *bindings_, *names_, id, places[number]);
        if (!thread)
            return false;
        found.push_back({at, SourceChange::Kind::Resumes, raw(sources_->of(id)), true, *thread});
    }
    for (const SourceChange& change : found)
        chains[change.subject].restart(at);
    changes.insert(changes.end(), found.begin(), found.end());
    changes.push_back({at, SourceChange::Kind::Trace, static_cast<std::uint32_t>(trace)});
    traces[trace].first = at;
    traces[trace].calls.start(at);
    return true;
}

bool Observations::readMarker(const StoredEvent& item) {
    const Moment at{position_, item.time};
    const Marker marker = item.marker();
    Stream& stream = streams_[raw(item.stream)];
    const TracerProfile& profile = bindings_->profile(stream.trace);
    const bool isLoss = marker == Marker::LossBegins || marker == Marker::LossEnds;
    const bool resumes = marker == Marker::LossEnds || marker == Marker::StreamBegins;
    // Other tracers' packets span just their own events.
    if (!isLoss && !profile.streamsTellCoverage && (resumes || profile.tracer != Tracer::Ftrace))
        return true;

    const SourceId source = sources_->of(item.stream);
    if (resumes && traces[stream.trace].first) {
        const std::optional<Mention> thread =
            lookAheadForThread(*store_, *bindings_, *names_, item.stream, cursor_.places()[raw(item.stream)]);
        if (!thread)
            return false;
        changes.push_back({at, SourceChange::Kind::Resumes, raw(source), true, *thread});
    }
    if (isLoss) {
        changes.push_back({at, SourceChange::Kind::Loss, raw(source), !resumes});
        stream.losses += resumes ? -1 : 1;
    } else {
        setPresent(item.stream, at, resumes);
        stream.hasEnded = !resumes;
    }
    breakChain(item.stream, at);
    return true;
}

void Observations::setPresent(StreamId id, Moment at, bool present) {
    if (std::exchange(streams_[raw(id)].isPresent, present) != present)
        changes.push_back({at, SourceChange::Kind::Stream, raw(sources_->of(id)), present});
}

void Observations::breakChain(StreamId id, Moment at) {
    const SourceId source = sources_->of(id);
    SwitchChain& chain = chains[raw(source)];
    if (chain.open.isSettled)
        changes.push_back({at, SourceChange::Kind::Hole, raw(source), false});
    chain.restart(at);
    if (!bindings_->of(id).profile->isKernel)
        return;
    steps.forgetModes();
    if (const auto found = cpus.find(bindings_->of(id).cpu); found != cpus.end()) {
        Cpu& cpu = found->second;
        cpu.mode = Mode::Unknown;
        cpu.call = NameId::None;
        if (cpu.source != source && cpu.source != SourceId::None)
            return;
        if (cpu.firstEvent && cpu.owner == unknownTid)
            unplaced.emplace_back(found->first, *cpu.firstEvent);
        cpu = {.lastEvent = cpu.lastEvent, .leftIdle = cpu.thread == 0 ? at.time : cpu.leftIdle};
    }
}

void Observations::readEvent(const BoundEvent& event, Stream& stream) {
    ++counts[raw(event.stored.type)];
    rhythms_[raw(event.stored.type)].add(time_);
    const bool isCopy = copyFinder_.isCopy(event);
    if (isCopy)
        copies.push_back(position_);
    if (!event.stream.profile->isKernel)
        return;
    if (const CpuId id = event.cpu(); id != stream.cpuId || !stream.cpu) {
        // A stream that mixes CPUs has no chain.
        if (stream.cpu && id != CpuId::None && stream.cpuId != CpuId::None)
            breakChain(event.stored.stream, reached());
        stream.cpuId = id;
        stream.cpu = &cpus[id];
    }
    Cpu& cpu = *stream.cpu;
    const Meaning meaning = event.binding.meaning;
    if (const Tid owner = event.tid(Role::OwnTid);
        !isCopy && std::exchange(cpu.owner, owner) != owner && cpu.firstEvent)
        unseenLeaves.emplace_back(stream.cpuId, cpu.lastEvent);
    cpu.lastEvent = reached();
    if (meaning == Meaning::Switch) {
        readSwitch(event, cpu, isCopy);
        cpu.lastEvent = reached();
        if (stream.losses > 0)
            breakChain(event.stored.stream, reached().next());
        return;
    }
    if (isCopy)
        return;
    if (!cpu.firstEvent)
        cpu.firstEvent = reached();

    switch (meaning) {
    case Meaning::CallEntry:
    case Meaning::CallExit:
        if (stream.losses <= 0)
            readCall(event, cpu);
        return;
    case Meaning::Exit: cpu.mode = Mode::Kernel; return;
    case Meaning::HandlerEntry:
    case Meaning::IdleLevel: traces[stream.trace].idleTaskHasEvents |= cpu.thread == 0; return;
    case Meaning::Fork: return addStep(event, Step::Kind::IsBorn, Role::OtherTid, Role::Cpu, Role::Cpu);
    case Meaning::DumpBegins:
        for (Silence& silence : traces[stream.trace].silences)
            silence.precedesDump |= silence.end.time >= time_ - longestWayToDump;
        return;
    case Meaning::DumpThread:
        if (const HostTid thread{event.stream.host, event.tid(Role::SubjectTid)};
            thread.second > 0 && dumpedStatusOf(event) == Status::Sleeping && !steps.knows(thread))
            steps.add({reached(), Step::Kind::FallsAsleep, thread});
        return;
    case Meaning::Migrate: return addStep(event, Step::Kind::Moves, Role::SubjectTid, Role::OtherCpu, Role::Cpu);
    case Meaning::WakeSent:
    case Meaning::WakeComplete:
    case Meaning::WakeArrived:
    case Meaning::WakeNew:
        if (event.integer(Role::Result, 1) != 0)
            addStep(event,
                    meaning == Meaning::WakeSent || meaning == Meaning::WakeComplete ? Step::Kind::WakeSent
                                                                                     : Step::Kind::WakeArrives,
                    Role::SubjectTid, Role::Cpu, Role::Cpu);
        return;
    case Meaning::DiskIssue:
    case Meaning::DiskComplete:
        if (const std::optional<DiskEvent> request = diskEventOf(event))
            disks.add(reached(), event.stream.host, *request);
        return;
    default: return;
    }
}

void Observations::readSwitch(const BoundEvent& event, Cpu& cpu, bool isCopy) {
    const Moment at = reached();
    const Tid from = event.tid(Role::SubjectTid);
    const Tid to = event.tid(Role::OtherTid);
    const Departure departure = departureOf(event);
    const SourceId source = sources_->of(event.stored.stream);
    if (isCopy && source == cpu.source)
        return;
    SwitchChain::Link& link = chains[raw(source)].add(at, from, to, cpu.madeCalls && !isCopy);
    link.dies = stepOf(departure) == Step::Kind::Leaves || departure == Departure::LikelySleeps;
    if (link.isSettled)
        changes.push_back({at, SourceChange::Kind::Hole, raw(source), false});
    if (isCopy)
        return;
    link.firstEvent = event.has(Role::OwnTid) ? std::nullopt : cpu.firstEvent;

    const HostId host = event.stream.host;
    const CpuId id = event.cpu();
    CallWatch& calls = traces[streams_[raw(event.stored.stream)].trace].calls;
    calls.addSwitch();
    if (from > 0 && from != to) {
        const Mode mode = steps.add({at, stepOf(departure), {host, from}, id, id, false, false, cpu.mode}).mode;
        if (departure == Departure::Sleeps && !link.isBroken)
            calls.addSleep(from, mode, cpu.madeCalls);
    }
    if (to > 0 && from != to)
        steps.add({at, Step::Kind::Enters, {host, to}, id, id, true, false, Mode::Unknown, cpu.wentIdle});
    cpu = {.thread = to,
           .source = source,
           .wentIdle = to == 0 ? at.position : cpu.wentIdle,
           .leftIdle = from == 0 ? at.time : cpu.leftIdle};
}

void Observations::readCall(const BoundEvent& event, Cpu& cpu) {
    const std::size_t trace = streams_[raw(event.stored.stream)].trace;
    traces[trace].calls.addCall(reached(), [&](Timestamp begin) { return seenSince(trace, begin); });
    cpu.mode = event.binding.meaning == Meaning::CallEntry ? Mode::Syscall : Mode::User;
    cpu.madeCalls = true;
    // An idle task makes no calls.
    if (cpu.thread == 0)
        chains[raw(cpu.source)].open.isBroken = true;
    if (event.has(Role::OwnTid))
        return;

    // Nor does one thread enter a call while it is in another.
    const bool enters = cpu.mode == Mode::Syscall;
    const NameId earlier = std::exchange(cpu.call, enters ? event.binding.name : NameId::None);
    if (earlier == NameId::None)
        return;
    if (raw(earlier) >= returns_.size())
        returns_.resize(raw(earlier) + 1);
    if (!enters && earlier == event.binding.name) {
        returns_[raw(earlier)] = 1;
    } else if (enters && returns_[raw(earlier)]) {
        SwitchChain::Link& link =
            chains[raw(cpu.source == SourceId::None ? sources_->of(event.stored.stream) : cpu.source)].open;
        link.isBroken = link.mixesThreads = true;
    }
}

void Observations::addStep(const BoundEvent& event, Step::Kind kind, Role thread, Role from, Role to) {
    Step step{reached(),
              kind,
              {event.stream.host, event.tid(thread)},
              event.cpuNumbered(event.integer(from, -1)),
              event.cpuNumbered(event.integer(to, -1))};
    if (step.thread.second <= 0)
        return;
    if (const auto cpu = cpus.find(step.to); cpu != cpus.end())
        step.isOnCpu = cpu->second.thread == step.thread.second && kind != Step::Kind::IsBorn;
    else if (step.to != CpuId::None && !sources_->knows(event.stream.host, step.to))
        namedCpus.insert(step.to);
    steps.add(step);
}

} // namespace weft
