#include "core/state/survey/survey.hpp"

#include "core/state/survey/enabled_events.hpp"

#include <set>

namespace weft {

namespace {

template <class Item>
void sortByMoment(std::vector<Item>& items) {
    std::ranges::stable_sort(items, [](const Item& one, const Item& other) { return one.at.isBefore(other.at); });
}

template <class Item>
std::size_t countBefore(const std::vector<Item>& sorted, Position end) {
    return std::ranges::lower_bound(sorted, end, {}, [](const Item& item) { return item.at.position; }) -
           sorted.begin();
}

} // namespace

Survey::Survey(const EventStore& store, const Bindings& bindings, NameTable& names)
    : bindings_(&bindings), sources_(store, bindings), seen_(store, bindings, sources_, names),
      filters_(bindings.channels().size()), chains_(filters_.size()), ended_(store.traces().size()) {
    for (std::size_t source = 0; source < sources_.all().size(); ++source)
        chains_[sources_.all()[source].channel].push_back(&seen_.chains[source]);
}

bool Survey::advance(std::uint64_t events, RecordFile& file, NoteTable& table) {
    const Position before = seen_.reached().position;
    const Position stretchEnd = begin_.position + eventsPerStretch;
    const Position horizon = stretchEnd + eventsPerStretch;
    seen_.readUntil(std::min(before + events, before < stretchEnd ? stretchEnd : horizon));
    const Moment reached = seen_.reached();
    if (reached.position == stretchEnd)
        nextBegin_ = reached;
    if (reached.position <= begin_.position || (reached.position < horizon && !seen_.hasEnded()))
        return reached.position > before;

    // What streams say before the first event counts from there.
    if (begin_.position == Position{0})
        for (const Observations::Trace& trace : seen_.traces)
            if (trace.first && trace.first->position == Position{0})
                begin_ = *trace.first;
    const Position end = std::min(stretchEnd, reached.position);
    table.append(file, judge(end), end);
    dropBefore(end);
    begin_ = end == stretchEnd ? std::exchange(nextBegin_, reached) : reached;
    return true;
}

StretchNotes Survey::judge(Position end) {
    StretchNotes stretch;
    std::vector<Coverage> channels = learnCoverage(stretch);
    endTraces();

    IdleTimes lastIdle;
    for (const auto& [id, cpu] : seen_.cpus)
        lastIdle[id] = cpu.thread == 0 ? seen_.reached().time : cpu.leftIdle;

    // First with the gaps that the streams admit to, then with those that the events betray.
    const std::vector<UnseenRun> runs = seen_.steps.takeUnseenRuns(end, admittedGaps(channels), lastIdle);
    judgeFilters(channels, runs, stretch);
    addUnknownCpus(channels);
    findPauses(channels);
    findHoles(channels, runs);

    const std::vector<Note> gaps = previewGaps(orderedChanges(), channels);
    const std::size_t due = countBefore(seen_.changes, end);
    std::ranges::copy(sources_.follow(begin_, std::span(seen_.changes).first(due), channels),
                      std::back_inserter(notes_));
    seen_.changes.erase(seen_.changes.begin(), seen_.changes.begin() + static_cast<std::ptrdiff_t>(due));

    const BlindSpots switches(gaps, Topic::Switches);
    seen_.steps.judge(end, switches, lastIdle, notes_);
    seen_.disks.judge(end, {gaps, Topic::Disks}, notes_);
    placeOwnEvents(end, switches);

    sortByMoment(notes_);
    const auto later = notes_.begin() + static_cast<std::ptrdiff_t>(countBefore(notes_, end));
    stretch.notes.assign(notes_.begin(), later);
    notes_.erase(notes_.begin(), later);
    for (const Position copy : seen_.copies) {
        if (copy >= end)
            break;
        stretch.copies.resize(eventsPerStretch);
        stretch.copies[raw(copy) % eventsPerStretch] = true;
    }
    return stretch;
}

std::vector<Note> Survey::previewGaps(std::span<const SourceChange> changes, std::span<const Coverage> channels) const {
    std::vector<Note> notes = sources_.preview(begin_, changes, channels);
    // That the streams end after the last event explains nothing.
    notes.resize(countBefore(notes, seen_.reached().position));
    return notes;
}

BlindSpots Survey::admittedGaps(std::span<const Coverage> channels) {
    std::vector<SourceChange> changes;
    for (const CpuId cpu : seen_.namedCpus)
        if (!seen_.cpus.contains(cpu))
            changes.push_back({begin_, SourceChange::Kind::UnknownCpu, raw(cpu)});
    std::ranges::copy(orderedChanges(), std::back_inserter(changes));
    return {previewGaps(changes, channels), Topic::Switches};
}

std::vector<Coverage> Survey::learnCoverage(StretchNotes& stretch) {
    EnabledEvents enabled(*bindings_, seen_.counts);
    stretch.ignoredTypes = std::move(enabled.ignoredTypes);
    std::vector<bool> hasAllCalls(seen_.traces.size());
    for (std::size_t channel = 0; channel < enabled.channels.size(); ++channel) {
        const std::size_t trace = bindings_->channels()[channel].trace;
        if (!seen_.traces[trace].calls.seesAllCalls())
            enabled.channels[channel].subtopics.remove({Subtopic::AllCalls});
        hasAllCalls[trace] = hasAllCalls[trace] || enabled.channels[channel].has(Subtopic::AllCalls);
    }
    for (std::uint32_t trace = 0; trace < seen_.traces.size(); ++trace) {
        const auto since = [&](Timestamp begin) { return seen_.seenSince(trace, begin); };
        const bool hasEnded = hasAllCalls[trace] && seen_.hasEnded(trace);
        for (const auto& [at, begins, rest] : seen_.traces[trace].calls.takePauses(hasAllCalls[trace], hasEnded, since))
            seen_.changes.push_back({at, SourceChange::Kind::CallsPause, trace, begins, {}, rest});
    }
    return std::move(enabled.channels);
}

/// A stream's last packet ends when it is flushed, which can be long after its session was stopped.
void Survey::endTraces() {
    for (std::size_t trace = 0; trace < ended_.size(); ++trace) {
        if (ended_[trace] || !seen_.traces[trace].first || !bindings_->isOneOfSeveralKernels(trace) ||
            !seen_.hasEnded(trace))
            continue;
        ended_[trace] = true;
        seen_.changes.push_back(
            {seen_.traces[trace].last.next(), SourceChange::Kind::Trace, static_cast<std::uint32_t>(trace), false});
    }
}

void Survey::judgeFilters(std::vector<Coverage>& channels, std::span<const UnseenRun> runs, StretchNotes& stretch) {
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        if (!channels[channel].has(Topic::Switches))
            continue;
        const auto [trace, host, declaresSwitches] = bindings_->channels()[channel];
        TaskFilter::Evidence evidence{chains_[channel],
                                      {},
                                      bindings_->profile(trace).streamsAreJustEvents &&
                                          !seen_.traces[trace].idleTaskHasEvents};
        // A tracer enables its events one after another, and disables them so.
        Position first = endOfTime;
        Position last{};
        for (const SwitchChain* chain : chains_[channel]) {
            first = chain->links.empty() ? first : std::min(first, chain->links.front().at.position);
            last = chain->links.empty() ? last : std::max(last, chain->links.back().at.position);
        }
        for (const UnseenRun& run : runs)
            if (run.thread.first == host && run.after > first && run.before < last)
                evidence.unseenRuns.push_back(run.thread.second);

        excuseExecs(chains_[channel]);
        TaskFilter& filter = filters_[channel];
        filter.judge(evidence);
        channels[channel].reach = filter.reach();
        if (filter.reach() != Reach::AllThreads)
            for (const Tid tid : filter.followed())
                stretch.followed.emplace_back(host, tid);
    }
    std::ranges::sort(stretch.followed);
}

/// Under a filter, a CPU has no events simply if no followed thread ran there.
void Survey::addUnknownCpus(std::span<const Coverage> channels) {
    for (const CpuId cpu : std::exchange(seen_.namedCpus, {})) {
        bool shouldHaveEvents = false;
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            shouldHaveEvents |= bindings_->channels()[channel].host == hostOf(cpu) &&
                                channels[channel].has(Topic::Switches) && channels[channel].reach == Reach::AllThreads;
        if (shouldHaveEvents && !seen_.cpus.contains(cpu))
            seen_.changes.push_back({begin_, SourceChange::Kind::UnknownCpu, raw(cpu)});
    }
}

void Survey::findHoles(std::span<const Coverage> channels, std::span<const UnseenRun> runs) {
    std::multimap<CpuId, const UnseenRun*> runsByCpu;
    for (const UnseenRun& run : runs)
        runsByCpu.emplace(run.cpu, &run);
    for (std::size_t number = 0; number < sources_.all().size(); ++number) {
        const Sources::Source& source = sources_.all()[number];
        if (!channels[source.channel].has(Topic::Switches) || channels[source.channel].reach != Reach::AllThreads)
            continue;
        SwitchChain& chain = seen_.chains[number];
        for (auto [run, last] = runsByCpu.equal_range(source.cpu); run != last; ++run)
            if (SwitchChain::Link* link = chain.across(run->second->after, run->second->before))
                openHole(idAt<SourceId>(number), *link);
        for (SwitchChain::Link& link : chain.links)
            if (link.isBroken)
                openHole(idAt<SourceId>(number), link);
        if (chain.open.isBroken)
            openHole(idAt<SourceId>(number), chain.open);
    }
}

void Survey::openHole(SourceId source, SwitchChain::Link& link) {
    if (std::exchange(link.isSettled, true))
        return;
    seen_.changes.push_back({link.since, SourceChange::Kind::Hole, raw(source), true});
    if (&link == &seen_.chains[raw(source)].open)
        return;
    seen_.changes.push_back({link.at, SourceChange::Kind::Hole, raw(source), false});

    // If all CPUs were silent for most of it, the tracer was stopped, and those whose chains seem whole were just idle
    // before and after.
    const std::size_t trace = bindings_->channels()[sources_[source].channel].trace;
    const auto& silences = seen_.traces[trace].silences;
    auto silence = std::ranges::lower_bound(silences, link.since.position, {},
                                            [](const Observations::Silence& any) { return any.begin.position; });
    for (; silence != silences.end() && silence->end.position <= link.at.position; ++silence)
        if (2 * silence->length() > link.at.time - link.since.time)
            return openPause(trace, silence - silences.begin());
}

/// It takes a running thread to stop a tracer, so a pause looks like a busy machine that falls silent.
void Survey::findPauses(std::span<const Coverage> channels) {
    using namespace std::chrono_literals;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        const Coverage& coverage = channels[channel];
        if (!coverage.has(Topic::Switches) || coverage.reach != Reach::AllThreads)
            continue;
        const std::size_t trace = bindings_->channels()[channel].trace;
        const auto isPause = [&](const Observations::Silence& silence) {
            const auto breaks = [&](SwitchChain* chain) {
                const SwitchChain::Link* link = chain->across(silence.begin.position - 1, silence.end.position);
                return link && link->isBroken;
            };
            // A virtual machine can also just stand still, so the silence alone proves nothing.
            return silence.isBusy && silence.length() >= 10ms &&
                   (silence.precedesDump || std::ranges::any_of(chains_[channel], breaks));
        };
        for (std::size_t number = seen_.traces[trace].silences.size(); number-- > 0;)
            if (isPause(seen_.traces[trace].silences[number]))
                openPause(trace, number);
    }
}

void Survey::openPause(std::size_t trace, std::size_t number) {
    auto& silences = seen_.traces[trace].silences;
    const Observations::Silence silence = silences[number];
    silences.erase(silences.begin() + static_cast<std::ptrdiff_t>(number));
    for (std::uint32_t source = 0; source < sources_.all().size(); ++source) {
        if (bindings_->channels()[sources_.all()[source].channel].trace != trace)
            continue;
        SwitchChain::Link* link = seen_.chains[source].across(silence.begin.position - 1, silence.end.position);
        // The pause explains a break, and the next switch tells who runs after it.
        if (link && link->from != unknownTid && !link->isSettled) {
            link->isBroken = false;
            if (!bindings_->profile(trace).streamsAreJustEvents)
                seen_.changes.push_back({silence.end, SourceChange::Kind::Resumes, source, true, {.tid = link->from}});
        }
        // A first switch that comes after the pause says nothing of the time before.
        const bool looksAcross =
            link && link->expected == unknownTid && link->since.isBefore(silence.begin) && link->from != unknownTid;
        seen_.changes.push_back({looksAcross ? link->since : silence.begin, SourceChange::Kind::Hole, source, true});
        seen_.changes.push_back({silence.end, SourceChange::Kind::Hole, source, false});
    }
}

/// Where only some threads' own events are recorded, those before a switch are all of the thread that it takes off.
void Survey::placeOwnEvents(Position end, const BlindSpots& switches) {
    const auto note = [&](Note::Kind kind, CpuId cpu, Moment event, Tid tid) {
        const Moment at = notBeforeBegin(event);
        if (event.position < end && switches.coverageAt(hostOf(cpu), at.position).reach == Reach::OwnEvents)
            notes_.push_back({at, kind, hostOf(cpu), cpu, {.tid = tid}});
    };
    for (std::size_t number = 0; number < sources_.all().size(); ++number) {
        const Sources::Source& source = sources_.all()[number];
        const TaskFilter& filter = filters_[source.channel];
        if (filter.reach() != Reach::OwnEvents || source.cpu == CpuId::None)
            continue;
        for (const SwitchChain::Link& link : seen_.chains[number].links)
            if (link.firstEvent)
                note(Note::Kind::Runs, source.cpu, *link.firstEvent, link.from);

        // Without that switch, they can be any followed thread's.
        const std::set<Tid> followed(filter.followed().begin(), filter.followed().end());
        const auto noteAll = [&](Moment event) {
            for (const Tid tid : followed)
                note(followed.size() == 1 ? Note::Kind::Runs : Note::Kind::MayRunUnseen, source.cpu, event, tid);
        };
        for (const auto& [cpu, event] : seen_.unplaced)
            if (cpu == source.cpu)
                noteAll(event);
        const auto cpu = seen_.cpus.find(source.cpu);
        if (cpu == seen_.cpus.end())
            continue;
        if (cpu->second.firstEvent && cpu->second.owner == unknownTid)
            noteAll(*cpu->second.firstEvent);

        // The tracer lets go of a thread before its last switch, so one that is not seen to leave runs until its last
        // event.
        for (const auto& [where, event] : seen_.unseenLeaves)
            if (where == source.cpu)
                note(Note::Kind::Runs, source.cpu, event.next(), unknownTid);
        if (!cpu->second.lastEvent.next().isBefore(begin_))
            note(Note::Kind::Runs, source.cpu, cpu->second.lastEvent.next(), unknownTid);
    }
}

std::span<const SourceChange> Survey::orderedChanges() {
    // Sorted first, so that what began before it ended still does.
    sortByMoment(seen_.changes);
    for (SourceChange& change : seen_.changes)
        change.at = notBeforeBegin(change.at);
    return seen_.changes;
}

void Survey::dropBefore(Position end) {
    seen_.steps.dropBefore(end);
    for (SwitchChain& chain : seen_.chains)
        chain.dropBefore(end);
    std::erase_if(seen_.copies, [&](Position copy) { return copy < end; });
    std::erase_if(seen_.unplaced, [&](const auto& event) { return event.second.position < end; });
    std::erase_if(seen_.unseenLeaves, [&](const auto& event) { return event.second.next().position < end; });
    for (Observations::Trace& trace : seen_.traces)
        std::erase_if(trace.silences, [&](const auto& silence) { return silence.end.position < end; });
}

} // namespace weft
