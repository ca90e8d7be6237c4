#include "core/analysis/statistics/range_totals.hpp"

#include "core/index/index.hpp"
#include "core/store/block.hpp"

namespace weft {

namespace {

constexpr std::size_t threadsPerStep = 128;

HostId hostOf(const Index& index, ThreadId thread, CpuId cpu) {
    if (cpu != CpuId::None)
        return hostOf(cpu);
    return thread == ThreadId::None ? HostId{} : index.tables.threads[thread].identity.host;
}

HostId hostOf(const Index& index, TypeId type) {
    if (raw(type) >= index.store.typeCount())
        throw IndexDamaged();
    return index.bindings.channels()[index.bindings.channelOf(type)].host;
}

Figure figureOf(RowState state) {
    switch (state) {
    case RowState::Running: return Figure::UnknownMode;
    case RowState::User: return Figure::User;
    case RowState::Kernel:
    case RowState::Syscall:
    case RowState::Trap: return Figure::Kernel;
    case RowState::Irq: return Figure::Irq;
    case RowState::SoftIrq: return Figure::SoftIrq;
    case RowState::Runnable: return Figure::WaitForCpu;
    case RowState::Sleeping: return Figure::Sleeping;
    case RowState::Blocked:
    case RowState::IoWait: return Figure::Blocked;
    case RowState::Stopped:
    case RowState::Forked:
    case RowState::Zombie: return Figure::Stopped;
    default: return Figure::Unknown;
    }
}

/// A loss counts at the marker that tells its size.
std::uint64_t lostIn(const StoredTrace& trace, const StoredBlock& stored, TimeRange range) {
    const TimeRange shared = overlap(stored.summary.range, range);
    if (stored.summary.lostEvents == 0 || shared.end < shared.begin)
        return 0;
    if (shared == stored.summary.range)
        return stored.summary.lostEvents;
    Block block;
    block.open(trace, stored);
    std::uint64_t lost = 0;
    for (const Block::Item& item : block.items())
        if (const Block::Run& run = block.runs()[item.run]; run.code < firstEventCode && range.contains(item.time))
            lost += run.columns[0][item.row];
    return lost;
}

} // namespace

void NamedTotals::add(const NamedTotals& other) {
    count += other.count;
    total += other.total;
    longest = std::max(longest, other.longest);
    for (std::size_t index = 0; index < amounts.size(); ++index)
        amounts[index] += other.amounts[index];
}

RangeTotals::RangeTotals(const Index& index, Scope asked)
    : scope(std::move(asked)), coverage(index, scope.range), threads(index.tables.threads.records().size()),
      hosts(coverage.hosts.size()), types(index.store.typeCount()), periods_(index, scope.range) {
    scope.range = periods_.range();
    hasGaps.resize(hosts.size());
    for (const RowKey key : index.tables.rows.otherKeys()) {
        if (key.kind != RowKind::Gaps || CpuId{key.owner} == CpuId::None)
            continue;
        const StateTimes times = index.row(key).timesIn(scope.range);
        if (times[raw(RowState::Lost)] + times[raw(RowState::Uncovered)] > Duration::zero())
            hasGaps.at(raw(hostOf(CpuId{key.owner}))) = true;
    }
}

bool RangeTotals::advance(const Chunk& chunk) {
    const Index& index = chunk.index();
    if (periods_.size() == 0)
        return true;
    if (nextPeriod_ < periods_.size()) {
        threads.resize(index.tables.threads.records().size());
        const PeriodSums period = periods_.read(chunk, nextPeriod_++, PeriodPart::Sums);
        for (const Sum& sum : period.sums)
            if (scope.has(sum.thread, sum.cpu))
                add(index, sum);
        for (const SpanGroup& group : period.groups)
            if (scope.has(group.longest.thread, group.longest.cpu))
                add(index, group);
        return false;
    }
    for (const std::size_t end = std::min(nextThread_ + threadsPerStep, threads.size()); nextThread_ < end;)
        addThreadRow(index, idAt<ThreadId>(nextThread_++));
    if (nextThread_ < threads.size())
        return false;
    if (scope.threads.empty()) {
        addCpuRows(index);
        addLosses(index);
    }
    return true;
}

void RangeTotals::add(HostId host, ThreadId thread, CpuId cpu, Figure figure, std::int64_t amount) {
    hosts.at(raw(host)).add(figure, amount);
    if (cpu != CpuId::None)
        cpus[cpu].add(figure, amount);
    if (thread != ThreadId::None)
        threads.at(raw(thread)).add(figure, amount);
}

void RangeTotals::add(const Index& index, const Sum& sum) {
    const HostId host =
        sum.measure == Measure::Events ? hostOf(index, TypeId{sum.item}) : hostOf(index, sum.thread, sum.cpu);
    const auto count = [&](Figure figure) { add(host, sum.thread, sum.cpu, figure, sum.amount); };
    const auto countIn = [&](ByName& names) {
        names[{host, NameId{sum.item}}].amounts[raw(sum.measure)] += sum.amount;
    };
    switch (sum.measure) {
    case Measure::Events:
        types[sum.item] += sum.amount;
        count(Figure::Events);
        if (const Tally tally = index.bindings.of(TypeId{sum.item}).tally; tally != Tally::None)
            count(figureOf(tally));
        return;
    case Measure::CpuTime:
        if (index.tables.threads[sum.thread].identity.kind != ThreadKind::Idle) {
            count(Figure::OnCpu);
            // The parts add up to the whole, also where some of them cannot be told apart.
            const Figure part = figureOf(idAt<RowState>(sum.item));
            count(isKnown(part, coverage.hosts.at(raw(host))) ? part : Figure::UnknownMode);
        }
        return;
    case Measure::Arrivals: return count(Figure::Switches);
    case Measure::Migrations: return count(Figure::Migrations);
    case Measure::VoluntarySwitches: return count(Figure::VoluntarySwitches);
    case Measure::Preemptions:
        if (sum.thread == ThreadId::None || index.tables.threads[sum.thread].identity.kind != ThreadKind::Idle)
            count(Figure::Preemptions);
        return;
    case Measure::BytesRead: count(Figure::BytesRead); return countIn(files);
    case Measure::BytesWritten: count(Figure::BytesWritten); return countIn(files);
    case Measure::CallErrors: return countIn(spans[SpanKind::Syscall]);
    case Measure::SelfTime: return countIn(spans[SpanKind::UserCall]);
    case Measure::DiskReads:
    case Measure::DiskWrites:
    case Measure::DiskBytesRead:
    case Measure::DiskBytesWritten: return countIn(spans[SpanKind::Disk]);
    }
}

void RangeTotals::add(const Index& index, const SpanGroup& group) {
    const Span& span = group.longest;
    const HostId host = hostOf(index, span.thread, span.cpu);
    const auto count = static_cast<std::int64_t>(group.count);
    spans[span.kind][{host, span.name}].add({count, group.total, span.range.length()});
    if (span.kind == SpanKind::Timeslice) {
        add(host, span.thread, span.cpu, Figure::Timeslices, count);
        add(host, span.thread, span.cpu, Figure::LongestTimeslice, span.range.length().count());
    } else if (span.kind == SpanKind::Syscall) {
        add(host, span.thread, span.cpu, Figure::Syscalls, count);
    } else if (span.kind == SpanKind::Irq || span.kind == SpanKind::SoftIrq) {
        add(host, span.thread, span.cpu, span.kind == SpanKind::Irq ? Figure::Irqs : Figure::SoftIrqs, count);
    }
}

void RangeTotals::addThreadRow(const Index& index, ThreadId thread) {
    const ThreadRecord& record = index.tables.threads[thread];
    const Identity& identity = record.identity;
    if (identity.kind == ThreadKind::Idle || !scope.has(thread))
        return;
    Figures& figures = threads[raw(thread)];
    const auto count = [&](Figure figure, Duration time) {
        if (time > Duration::zero())
            add(identity.host, thread, CpuId::None, figure, time.count());
    };
    if (scope.cpu == CpuId::None && record.firstSeen <= scope.range.end) {
        const StateTimes times = index.row(RowKey::of(thread)).timesIn(scope.range);
        for (std::size_t number = raw(RowState::Unknown); number < rowStateCount; ++number) {
            const auto state = idAt<RowState>(number);
            count(Figure::Life, times[number]);
            if (!isOnCpu(state))
                count(figureOf(state), times[number]);
            if (!isOnCpu(state) && state != RowState::Unknown)
                count(Figure::OffCpu, times[number]);
        }
    }
    const bool livesThen = scope.cpu == CpuId::None && record.firstSeen <= scope.range.end &&
                           (identity.death == unknownTime || identity.death >= scope.range.begin);
    if (livesThen || figures[Figure::Life] > 0 || figures[Figure::OnCpu] > 0 || figures[Figure::Events] > 0)
        add(identity.host, thread, CpuId::None, Figure::Threads, 1);
}

void RangeTotals::addCpuRows(const Index& index) {
    constexpr std::array fromRows{Figure::Irq, Figure::SoftIrq, Figure::Idle, Figure::Unknown};
    for (const RowKey key : index.tables.rows.otherKeys()) {
        const CpuId cpu{key.owner};
        if (key.kind != RowKind::Cpu || !scope.has(ThreadId::None, cpu))
            continue;
        const StateTimes times = index.row(key).timesIn(scope.range);
        Figures& figures = cpus[cpu];
        figures[Figure::Irq] = times[raw(RowState::Irq)].count();
        figures[Figure::SoftIrq] = times[raw(RowState::SoftIrq)].count();
        figures[Figure::Idle] = times[raw(RowState::Idle)].count();
    }
    for (Figures& host : hosts)
        for (const Figure figure : fromRows)
            host[figure] = 0;
    for (auto& [cpu, figures] : cpus) {
        figures[Figure::Unknown] = scope.range.length().count();
        for (const Figure figure :
             {Figure::User, Figure::Kernel, Figure::UnknownMode, Figure::Irq, Figure::SoftIrq, Figure::Idle})
            figures[Figure::Unknown] -= isKnown(figure, coverage.hosts.at(raw(hostOf(cpu)))) ? figures[figure] : 0;
        for (const Figure figure : fromRows)
            hosts.at(raw(hostOf(cpu))).add(figure, figures[figure]);
    }
}

void RangeTotals::addLosses(const Index& index) {
    // A stream can report a loss before the first event or after the last.
    const TimeRange range{scope.range.begin == index.range.begin ? Timestamp::min() : scope.range.begin,
                          scope.range.end == index.range.end && index.complete ? Timestamp::max() : scope.range.end};
    for (std::size_t number = 0; number < index.store.streams().size(); ++number) {
        const EventStore::Stream& stream = index.store.streams()[number];
        const Bindings::Stream& bound = index.bindings.of(idAt<StreamId>(number));
        std::uint64_t lost = 0;
        for (const StoredBlock& block : stream.stored->blocks)
            lost += lostIn(*stream.trace, block, range);
        if (lost == 0 || !scope.has(ThreadId::None, bound.cpu))
            continue;
        coverage.hosts[raw(bound.host)].losses = true;
        add(bound.host, ThreadId::None, cpus.contains(bound.cpu) ? bound.cpu : CpuId::None, Figure::LostEvents,
            static_cast<std::int64_t>(lost));
    }
}

} // namespace weft
