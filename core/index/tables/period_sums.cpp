#include "core/index/tables/period_sums.hpp"

namespace weft {

inline std::uint32_t PeriodAccumulator::KeyNumbers::of(std::uint8_t kind, ThreadId thread, CpuId cpu,
                                                       std::uint32_t item, NameId comm) {
    static_assert(raw(Measure::DiskBytesWritten) < 16);
    const Key key{std::uint64_t{raw(thread)} << 32 | (raw(cpu) << 4 | kind), std::uint64_t{raw(comm)} << 32 | item};
    Recent& recent = recent_[(key.first * 0x9E3779B97F4A7C15 + key.second * 0xC2B2AE3D27D4EB4F) >> (64 - recentBits)];
    if (recent.key != key) [[unlikely]]
        recent = {key, lookUp(key)};
    return recent.number;
}

[[gnu::noinline]] std::uint32_t PeriodAccumulator::KeyNumbers::lookUp(Key key) {
    return numbers_.try_emplace(key, static_cast<std::uint32_t>(numbers_.size())).first->second;
}

void PeriodAccumulator::KeyNumbers::clear() {
    recent_.fill({});
    // Unlike clear(), this keeps the table's room.
    numbers_.erase(numbers_.begin(), numbers_.end());
}

[[gnu::always_inline]] inline void PeriodAccumulator::add(Measure measure, ThreadId thread, CpuId cpu,
                                                          std::uint32_t item, std::int64_t amount, NameId comm) {
    const std::uint32_t number = sumNumbers_.of(raw(measure), thread, cpu, item, comm);
    if (number == sums_.size()) [[unlikely]]
        sums_.push_back({measure, thread, cpu, item, 0, comm});
    sums_[number].amount += amount;
}

inline void PeriodAccumulator::add(const Span& span) {
    const std::uint32_t number = groupNumbers_.of(raw(span.kind), span.thread, span.cpu, raw(span.name));
    if (number == groups_.size()) [[unlikely]]
        groups_.emplace_back().longest = span;
    OpenGroup& group = groups_[number];
    const Duration duration = span.range.length();
    ++group.count;
    group.total += duration;
    if (duration > group.longest.range.length())
        group.longest = span;
    if (group.used + maxVarintSize > group.durations.size()) [[unlikely]]
        group.durations.resize(4 * group.used + maxVarintSize);
    char* const start = group.durations.data();
    group.used = static_cast<std::size_t>(putVarint(start + group.used, duration.count()) - start);

    const auto addNamed = [&](Measure measure, std::int64_t amount) {
        add(measure, span.thread, span.cpu, raw(span.name), amount);
    };
    if (span.kind == SpanKind::Syscall && isCallError(span.value)) {
        addNamed(Measure::CallErrors, 1);
    } else if (span.kind == SpanKind::UserCall) {
        addNamed(Measure::SelfTime, span.value);
    } else if (span.kind == SpanKind::Disk && span.value != 0) {
        addNamed(span.value > 0 ? Measure::DiskReads : Measure::DiskWrites, 1);
        addNamed(span.value > 0 ? Measure::DiskBytesRead : Measure::DiskBytesWritten, std::abs(span.value));
    }
}

void PeriodAccumulator::add(const Journal& journal) {
    for (const EventNote& event : journal.events)
        if (!event.isCopy)
            add(Measure::Events, event.thread, event.cpu, raw(event.type), 1, event.comm);
    for (const auto& change : journal.threadChanges)
        if (isOnCpu(change.previous.state))
            add(Measure::CpuTime, change.owner, change.previous.cpu, raw(change.previous.state),
                change.range.length().count());
    for (const ContextSwitch& change : journal.switches) {
        add(change.preempted ? Measure::Preemptions : Measure::VoluntarySwitches, change.from, change.cpu, 0, 1);
        add(Measure::Arrivals, change.to, change.cpu, 0, 1);
        if (change.migrated)
            add(Measure::Migrations, change.to, change.cpu, 0, 1);
    }
    for (const Transfer& transfer : journal.transfers)
        add(transfer.written ? Measure::BytesWritten : Measure::BytesRead, transfer.thread, CpuId::None,
            raw(transfer.file), static_cast<std::int64_t>(transfer.bytes & 0xFFFFFFFF));
    for (const Span& span : journal.spans)
        add(span);
}

PeriodSums PeriodAccumulator::take() {
    PeriodSums period{.sums = sums_};
    period.groups.reserve(groups_.size());
    for (OpenGroup& group : groups_) {
        group.offset = period.durations.size();
        period.groups.push_back(group);
        if (group.count > 1)
            period.durations.append(group.durations, 0, group.used);
    }
    sums_.clear();
    sumNumbers_.clear();
    groups_.clear();
    groupNumbers_.clear();
    return period;
}

} // namespace weft
