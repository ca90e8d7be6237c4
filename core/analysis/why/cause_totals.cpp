#include "core/analysis/why/cause_totals.hpp"

namespace weft {

void CauseTotals::add(TimeRange step, const Blame& blame, CpuId cpu, std::span<const Waiter> waiters) {
    if (step.end <= step.begin)
        return;
    const auto [entry, isNew] = numbers_.try_emplace(blame, static_cast<std::uint32_t>(totals.size()));
    if (isNew)
        totals.push_back({.blame = blame, .cpu = cpu});
    Total& total = totals[entry->second];
    total.duration += step.length();
    if (total.cpu != cpu)
        total.cpu = CpuId::None;

    if (last_ && last_->cause == entry->second) {
        last_->range.end = step.end;
        path.back().range.end = step.end;
    } else {
        ++total.count;
        last_ = {step, blame.thread, entry->second};
        if (path.size() == maxPathSteps)
            summarisePath();
        path.push_back(*last_);
    }
    if (last_->range.length() > total.longest.length()) {
        total.longest = last_->range;
        total.waiters.assign(waiters.begin(),
                             waiters.begin() + std::min<std::ptrdiff_t>(std::ssize(waiters), waitersKept));
    }
}

void CauseTotals::summarisePath() {
    // At most a quarter of the steps are this long, and each leaves at most one shorter run beside it.
    const Duration grain = range.length() / static_cast<std::int64_t>(maxPathSteps / 4) + nanosecond;
    std::vector<PathStep> summary;
    absl::flat_hash_map<std::uint32_t, Duration> times;
    for (auto step = path.begin(); step != path.end();) {
        PathStep run = *step;
        times.clear();
        do {
            const Duration time = times[step->cause] += step->range.length();
            if (time > times.at(run.cause))
                run = {run.range, step->thread, step->cause};
            run.range.end = step->range.end;
        } while (++step != path.end() && run.range.length() < grain && step->range.length() < grain);
        summary.push_back(run);
    }
    path = std::move(summary);
    pathIsSummary = true;
}

} // namespace weft
