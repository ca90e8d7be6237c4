#include "core/analysis/why/why.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/why/cause_wording.hpp"
#include "core/analysis/why/wait_walk.hpp"
#include "core/base/time_text.hpp"

namespace weft {

namespace {

struct WhyWork : WaitWalk {
    using WaitWalk::WaitWalk;

    Explanation result(const Index& index) const { return explain(index, found()); }
};

} // namespace

std::string_view nameOf(Reason reason) {
    constexpr std::array<std::string_view, 7> names{"running", "waiting_for_cpu", "timer",  "disk",
                                                    "network", "interrupt",       "unknown"};
    return names.at(raw(reason));
}

std::string reasonsText(const Explanation& explanation) {
    std::string text;
    for (const auto& [reason, duration] : explanation.reasons) {
        text += text.empty() ? "" : ", ";
        text += reason == Reason::WaitingForCpu ? "waiting for a CPU" : nameOf(reason);
        text += ' ' + formatDuration(duration);
    }
    return text;
}

Ticket requestExplanation(Scheduler& scheduler, WhyQuery query, Receiver<Explanation> receive) {
    return submitAnalysis<WhyWork>(scheduler, Priority::Background, query, std::move(receive));
}

} // namespace weft
