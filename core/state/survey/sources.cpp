#include "core/state/survey/sources.hpp"

namespace weft {

namespace {

/// Those without which a thread's row would be wrong.
constexpr Topics threadTopics{Topic::Switches, Topic::Wakeups,  Topic::Lifecycle, Topic::Syscalls,
                              Topic::Irqs,     Topic::SoftIrqs, Topic::UserCalls};

} // namespace

Sources::Sources(const EventStore& store, const Bindings& bindings)
    : bindings_(&bindings), hosts_(bindings.hostNames().size()), recording_(store.traces().size()),
      restInPause_(recording_.size()) {
    for (std::size_t number = 0; number < store.streams().size(); ++number) {
        const Bindings::Stream& stream = bindings.of(idAt<StreamId>(number));
        sourceOfStream_.push_back(obtain(stream.channel, stream.cpu));
        if (!stream.profile->streamsAreJustEvents)
            continue;
        // Its other instances have recorded this CPU too, even if nothing came of it.
        for (std::size_t channel = 0; channel < bindings.channels().size(); ++channel)
            if (bindings.channels()[channel].trace == bindings.channels()[stream.channel].trace)
                obtain(channel, stream.cpu);
    }
}

SourceId Sources::obtain(std::size_t channel, CpuId cpu) {
    std::vector<SourceId>& ofCpu = hosts_[raw(bindings_->channels()[channel].host)].cpus[cpu].sources;
    for (const SourceId id : ofCpu)
        if ((*this)[id].channel == channel)
            return id;
    sources_.push_back({channel, cpu, profileOf(channel).streamsTellCoverage ? 0 : 1});
    return ofCpu.emplace_back(idAt<SourceId>(sources_.size() - 1));
}

const TracerProfile& Sources::profileOf(std::size_t channel) const {
    return bindings_->profile(bindings_->channels()[channel].trace);
}

bool Sources::records(std::size_t channel) const {
    return recording_[bindings_->channels()[channel].trace] || !profileOf(channel).isKernel;
}

Coverage Sources::coverageOf(std::size_t channel) const {
    Coverage coverage = channels_[channel];
    // Whoever disables the calls may disable more, and what has no event meanwhile is not known to go on.
    if (const std::optional<Coverage>& rest = restInPause_[bindings_->channels()[channel].trace]) {
        Topics kept{Topic::Switches, Topic::Wakeups, Topic::Lifecycle, Topic::StateDump};
        kept.add(rest->topics);
        coverage.topics.keepOnly(kept);
        coverage.tallies.keepOnly(rest->tallies);
        coverage.subtopics.remove({Subtopic::AllCalls, Subtopic::Reads, Subtopic::Writes});
    }
    return coverage;
}

std::vector<Note> Sources::follow(Moment begin, std::span<const SourceChange> changes,
                                  std::span<const Coverage> channels) {
    channels_ = channels;
    // What starts together must not show as a gap that lasts no time.
    for (; !changes.empty() && !begin.isBefore(changes.front().at); changes = changes.subspan(1))
        apply(changes.front());
    for (std::size_t host = 0; host < hosts_.size(); ++host)
        reviewHost(idAt<HostId>(host), begin);

    for (const SourceChange& change : changes) {
        apply(change);
        if (change.kind == SourceChange::Kind::Trace || change.kind == SourceChange::Kind::CallsPause)
            reviewHost(bindings_->hostOfTrace(change.subject), change.at);
        else if (change.kind == SourceChange::Kind::UnknownCpu)
            reviewCpu(hostOf(CpuId{change.subject}), CpuId{change.subject}, change.at);
        else if (const Source& source = sources_[change.subject]; change.kind != SourceChange::Kind::Resumes)
            reviewCpu(bindings_->channels()[source.channel].host, source.cpu, change.at);
    }
    return std::exchange(notes_, {});
}

std::vector<Note> Sources::preview(Moment begin, std::span<const SourceChange> changes,
                                   std::span<const Coverage> channels) const {
    Sources copy = *this;
    for (HostSources& host : copy.hosts_) {
        host.coverage.reset();
        for (auto& [id, cpu] : host.cpus)
            cpu.gap.reset();
    }
    return copy.follow(begin, changes, channels);
}

void Sources::apply(const SourceChange& change) {
    const int step = change.begins ? 1 : -1;
    switch (change.kind) {
    case SourceChange::Kind::Stream: sources_[change.subject].streams += step; return;
    case SourceChange::Kind::Loss: sources_[change.subject].losses += step; return;
    case SourceChange::Kind::Hole: sources_[change.subject].holes += step; return;
    case SourceChange::Kind::Resumes:
        sources_[change.subject].resumesAt = change.at.position;
        sources_[change.subject].thread = change.thread;
        return;
    case SourceChange::Kind::Trace: recording_[change.subject] = change.begins; return;
    case SourceChange::Kind::CallsPause:
        restInPause_[change.subject] = change.begins ? std::optional(change.rest) : std::nullopt;
        return;
    case SourceChange::Kind::UnknownCpu: hosts_[raw(hostOf(CpuId{change.subject}))].cpus[CpuId{change.subject}];
    }
}

void Sources::reviewHost(HostId id, Moment at) {
    Coverage ever;
    Coverage now;
    Topics kernelEver;
    Topics kernelNow;
    bool kernelRecords = false;
    bool selectsCalls = false;
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
        if (bindings_->channels()[channel].host != id)
            continue;
        const bool isKernel = profileOf(channel).isKernel;
        ever.add(channels_[channel]);
        kernelEver.add(isKernel ? channels_[channel].topics : Topics());
        if (records(channel)) {
            const Coverage coverage = coverageOf(channel);
            now.add(coverage);
            kernelNow.add(isKernel ? coverage.topics : Topics());
            selectsCalls |= coverage.has(Topic::Syscalls) && !coverage.has(Subtopic::AllCalls);
            kernelRecords |= isKernel;
        }
    }

    // A session with all calls may have them of other threads than one with a few does.
    if (selectsCalls)
        now.subtopics.remove({Subtopic::AllCalls});
    // Before, between and after its kernel traces, a host has gaps, and no new way of being recorded.
    HostSources& host = hosts_[raw(id)];
    const Coverage coverage = kernelRecords || kernelEver.empty() ? now : host.coverage.value_or(ever);
    host.expected = kernelRecords ? kernelNow : kernelEver;
    host.hasSwitches = kernelEver.has(Topic::Switches);
    if (std::exchange(host.coverage, coverage) != coverage)
        notes_.push_back({.at = at, .kind = Note::Kind::Coverage, .host = id, .coverage = coverage});
    for (const auto& [cpu, sources] : host.cpus)
        reviewCpu(id, cpu, at);
}

void Sources::reviewCpu(HostId hostId, CpuId id, Moment at) {
    HostSources& host = hosts_[raw(hostId)];
    CpuSources& cpu = host.cpus[id];
    Topics covered;
    Topics lost;
    bool loses = false;
    Mention thread;
    for (const SourceId sourceId : cpu.sources) {
        const Source& source = (*this)[sourceId];
        const Topics topics = channels_[source.channel].topics;
        if (source.losses > 0) {
            lost.add(topics);
            loses = true;
        } else if (source.streams > 0 && source.holes <= 0 && records(source.channel)) {
            covered.add(topics);
            if (source.resumesAt == at.position && topics.has(Topic::Switches) && source.thread.tid != unknownTid)
                thread = source.thread;
        }
    }
    lost.remove(covered);
    CpuGap gap{.missing = lost};
    // Streams without a CPU are not expected to hold anything.
    if (id != CpuId::None) {
        gap.missing.add(host.expected.without(covered));
        if (host.hasSwitches && !covered.has(Topic::Switches))
            gap.look = RowState::Uncovered;
    }
    if (lost.hasAny(threadTopics))
        gap.look = RowState::Lost;
    gap.losesOthers = loses && gap.look != RowState::Lost;

    const std::optional<CpuGap> before = std::exchange(cpu.gap, gap);
    if (before == gap || (!before && gap == CpuGap() && (!host.hasSwitches || id == CpuId::None)))
        return;
    notes_.push_back({.at = at, .kind = Note::Kind::Gap, .host = hostId, .cpu = id, .gap = gap});
    if (thread.tid != unknownTid && host.coverage && host.coverage->reach == Reach::AllThreads)
        notes_.push_back({.at = at, .kind = Note::Kind::Runs, .host = hostId, .cpu = id, .thread = thread});
}

} // namespace weft
