#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/latency/distribution.hpp"
#include "core/analysis/statistics/usage.hpp"
#include "core/state/journal.hpp"
#include "views/analysis/chart_view.hpp"

namespace weft {

class TraceModel;

struct RankedBar {
    QString label;
    std::int64_t value = 0;
};

/// As many of `bars` as fit, from the top down. An item is an index into them.
ChartContent rankingChart(std::vector<RankedBar> bars, const ColumnTitle& column);

enum class UsageUnit : std::uint8_t { Cpus, BytesPerSecond };

/// The curves, stacked.
ChartContent usageChart(const TraceModel& model, Usage usage, UsageUnit unit);

/// Both axes are logarithmic. An item is an index into `bars`.
ChartContent histogramChart(std::vector<HistogramBar> bars, std::optional<Duration> chosenFrom);

/// Durations over time. An item is an index into `spans`, which is not empty.
ChartContent scatterChart(const TraceModel& model, TimeRange range, std::vector<Span> spans, bool isPartial);

} // namespace weft
