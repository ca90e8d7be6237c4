#include "core/analysis/why.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/cause_wording.hpp"
#include "core/analysis/wait_walk.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

struct WhyWork : WaitWalk {
    using WaitWalk::WaitWalk;

    Explanation result(const Index& index) const { return explain(index, findings()); }
};

} // namespace

std::string_view nameOf(Reason reason) {
    constexpr std::array<std::string_view, 7> names{"running", "waiting_for_cpu", "timer",  "disk",
                                                    "network", "interrupt",       "unknown"};
    return names.at(raw(reason));
}

std::string priorityText(int priority) {
    if (priority < 0)
        return "deadline";
    return isRealTime(priority) ? fmt::format("real-time {}", firstOrdinaryPriority - 1 - priority)
                                : fmt::format("nice {}", priority - defaultPriority);
}

Ticket requestExplanation(Scheduler& scheduler, WhyQuery query, Receiver<Explanation> receive) {
    return submitAnalysis<WhyWork>(scheduler, Priority::Background, query, std::move(receive));
}

} // namespace weft
