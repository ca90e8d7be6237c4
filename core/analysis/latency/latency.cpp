#include "core/analysis/latency/latency.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/latency/latency_search.hpp"

#include <fmt/core.h>

namespace weft {

const LatencyKind& latencyKindOf(SpanKind span) {
    return latencyKinds.at(std::ranges::find(latencyKinds, span, &LatencyKind::span) - latencyKinds.begin());
}

Ticket requestLatencies(Scheduler& scheduler, LatencyQuery query, Receiver<Latencies> receive) {
    return submitAnalysis<LatencySearch>(scheduler, Priority::Background, std::move(query), std::move(receive));
}

std::string titleOf(const Percentile& percentile) {
    switch (percentile.permille) {
    case 0: return "Shortest";
    case 500: return "Median";
    case 1000: return "Longest";
    default: return fmt::format("{:g}%", percentile.permille / 10.0);
    }
}

} // namespace weft
