#include "core/analysis/statistics/usage.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/statistics/statistics_tables.hpp"
#include "core/queries/timeline_records.hpp"
#include "core/wording/titles.hpp"

namespace weft {

namespace {

/// Amounts by step, for curves that are told apart by a Key.
template <class Key>
class StepSums {
public:
    StepSums(const Index& index, const UsageQuery& query)
        : query_(query), range_(overlap(query.scope.range, index.range)) {
        const Duration length = std::max(range_.length(), Duration(1));
        const auto wanted = static_cast<std::int64_t>(std::max<std::size_t>(query.steps, 1));
        step_ = (length + Duration(wanted - 1)) / wanted;
        steps_ = (length + step_ - Duration(1)) / step_;
    }

protected:
    /// Most keys have amounts in a few steps only.
    using Amounts = std::vector<std::pair<std::size_t, std::int64_t>>;

    std::size_t stepOf(Timestamp time) const {
        return std::min<std::size_t>((time - range_.begin) / step_, steps_ - 1);
    }
    Timestamp endOf(std::size_t step) const {
        return std::min(range_.begin + step_ * std::int64_t(step + 1), range_.end);
    }

    void add(const Key& key, std::size_t step, std::int64_t amount) {
        Amounts& amounts = sums_[key];
        if (amounts.empty() || amounts.back().first != step)
            amounts.emplace_back(step, 0);
        amounts.back().second += amount;
    }

    /// Amounts per `unit` of time. `describe(key)` gives a curve without values.
    template <class Describe>
    Usage usage(Duration unit, Describe describe) const {
        std::vector<std::pair<std::int64_t, Key>> ranking;
        for (const auto& [key, amounts] : sums_) {
            ranking.emplace_back(0, key);
            for (const auto& [step, amount] : amounts)
                ranking.back().first -= amount;
        }
        std::ranges::sort(ranking);
        Usage usage{range_, step_};
        for (const auto& [total, key] : ranking) {
            if (usage.curves.size() <= query_.curves) {
                usage.curves.push_back(usage.curves.size() < query_.curves ? describe(key) : UsageCurve{"others"});
                usage.curves.back().values.resize(steps_);
            }
            for (const auto& [step, amount] : sums_.at(key)) {
                const Duration length = std::max(endOf(step) - range_.begin - step_ * std::int64_t(step), Duration(1));
                usage.curves.back().values[step] += double(amount) * double(unit.count()) / double(length.count());
            }
        }
        return usage;
    }

    UsageQuery query_;
    TimeRange range_;

private:
    Duration step_;
    std::size_t steps_;
    absl::flat_hash_map<Key, Amounts> sums_;
};

class CpuUsage : public StepSums<ThreadId> {
public:
    using StepSums::StepSums;

    bool advance(const Chunk& chunk) {
        const ThreadTable& threads = chunk.index().tables.threads;
        if (query_.scope.cpu != CpuId::None)
            return advanceOnCpu(chunk.index());
        if (next_ == threads.records().size() || range_.end <= range_.begin)
            return true;
        const auto thread = idAt<ThreadId>(next_++);
        const Identity& identity = threads[thread].identity;
        if (identity.kind != ThreadKind::Idle && query_.scope.has(thread)) {
            process_ = processOf(threads, thread);
            chunk.index().row(RowKey::of(thread)).walk(range_, *this);
        }
        return false;
    }

    bool takes(const RowSummary& part) {
        Duration running{};
        part.forEachState([&](RowState state, Duration time) { running += isOnCpu(state) ? time : Duration(); });
        if (running == Duration())
            return true;
        if (part.range.begin < range_.begin || part.range.end > endOf(stepOf(part.range.begin)))
            return false;
        add(process_, stepOf(part.range.begin), running.count());
        return true;
    }

    void visit(const Stretch& stretch) {
        if (!isOnCpu(stretch.value.state))
            return;
        for (TimeRange rest = overlap(stretch.range, range_); rest.begin < rest.end;) {
            const std::size_t step = stepOf(rest.begin);
            const Timestamp until = std::min(rest.end, endOf(step));
            add(process_, step, (until - rest.begin).count());
            rest.begin = until;
        }
    }

    Usage result(const Index& index) const {
        return usage(Duration(1), [&](ThreadId process) {
            return UsageCurve{threadTitle(index, process, Timestamp::max()),
                              sliceValue(index, {RowKind::Cpu}, raw(process))};
        });
    }

private:
    /// A thread's row does not tell its CPU, so this goes through the CPU's, a step at a time.
    bool advanceOnCpu(const Index& index) {
        const TimeRange step{next_ == 0 ? range_.begin : endOf(next_ - 1), endOf(next_)};
        absl::flat_hash_map<ThreadId, Duration> times;
        index.row(RowKey::of(query_.scope.cpu)).forEach(step, [&](const Stretch& stretch) {
            if (stretch.value.state == RowState::Busy)
                times[ThreadId{stretch.value.label}] += overlap(stretch.range, step).length();
        });
        for (const auto& [thread, time] : times)
            if (time > Duration() && query_.scope.has(thread))
                add(processOf(index.tables.threads, thread), next_, time.count());
        return endOf(next_++) >= range_.end;
    }

    std::size_t next_ = 0;
    ThreadId process_ = ThreadId::None;
};

/// By disk, and whether the bytes were written.
class DiskUsage : public StepSums<std::pair<NameId, bool>> {
public:
    DiskUsage(const Index& index, const UsageQuery& query)
        : StepSums(index, query), next_(index.tables.disks.series().chunkFor(range_.begin)) {}

    bool advance(const Chunk& chunk) {
        const Series<DiskCodec>& series = chunk.index().tables.disks.series();
        if (next_ >= series.chunkCount() || series.firstTimeOf(next_) > range_.end)
            return true;
        for (const DiskTransfer& transfer : series.read(*chunk.index().file, next_++))
            if (range_.contains(transfer.completed))
                add({transfer.disk, transfer.bytes < 0}, stepOf(transfer.completed), std::abs(transfer.bytes));
        return false;
    }

    Usage result(const Index& index) const {
        return usage(std::chrono::seconds(1), [&](std::pair<NameId, bool> key) {
            return UsageCurve{index.text(key.first) + (key.second ? " writes" : " reads")};
        });
    }

private:
    std::size_t next_;
};

} // namespace

Ticket requestCpuUsage(Scheduler& scheduler, UsageQuery query, Receiver<Usage> receive) {
    return submitAnalysis<CpuUsage>(scheduler, Priority::Background, std::move(query), std::move(receive));
}

Ticket requestDiskUsage(Scheduler& scheduler, UsageQuery query, Receiver<Usage> receive) {
    return submitAnalysis<DiskUsage>(scheduler, Priority::Background, std::move(query), std::move(receive));
}

} // namespace weft
