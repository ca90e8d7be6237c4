#include "core/analysis/findings.hpp"

namespace weft {

void Findings::add(TimeRange step, const Blame& blame, CpuId cpu, std::span<const Waiter> waiters) {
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
        if (path.back().range.begin == last_->range.begin)
            path.back() = *last_;
    } else {
        ++total.count;
        last_ = {step, blame.thread, entry->second};
        if (path.size() < maxPathSteps)
            path.push_back(*last_);
    }
    if (last_->range.length() > total.longest.length()) {
        total.longest = last_->range;
        total.waiters.assign(waiters.begin(),
                             waiters.begin() + std::min<std::ptrdiff_t>(std::ssize(waiters), waitersKept));
    }
}

} // namespace weft
