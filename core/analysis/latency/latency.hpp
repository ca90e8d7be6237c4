#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/latency/distribution.hpp"
#include "core/analysis/scope.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/state/journal.hpp"

#include <set>

namespace weft {

struct LatencyKind {
    SpanKind span;
    /// On the command line.
    std::string_view name;
    std::string_view title;
    /// What its cases are named after; empty if that is their thread.
    std::string_view subject;
    /// The events that it needs.
    Topic topic;
};

constexpr std::array<LatencyKind, 7> latencyKinds{
    {{SpanKind::Wakeup, "wakeup", "Wake-ups", "", Topic::Wakeups},
     {SpanKind::Syscall, "syscall", "System calls", "Call", Topic::Syscalls},
     {SpanKind::Irq, "irq", "IRQs", "Handler", Topic::Irqs},
     {SpanKind::SoftIrq, "softirq", "Softirqs", "Handler", Topic::SoftIrqs},
     {SpanKind::Disk, "block", "Disk requests", "Disk", Topic::Disks},
     {SpanKind::Timeslice, "timeslice", "Timeslices", "", Topic::Switches},
     {SpanKind::UserCall, "function", "Functions", "Function", Topic::UserCalls}}};

/// `span` is that of one of `latencyKinds`.
const LatencyKind& latencyKindOf(SpanKind span);

/// Its cases are the spans that end within the scope's range.
struct LatencyQuery {
    SpanKind kind = SpanKind::Wakeup;
    Scope scope;
    /// Keeps one call, handler, disk or function, or for the other kinds the threads while they have one name. Letter
    /// case does not matter, and a handler goes by its name or by its IRQ number.
    std::string name;
    /// So many of the longest are listed.
    std::size_t top = 10;
    /// Only cases within this bar are listed. The other results do not depend on it.
    std::optional<HistogramBar> bar;
    bool wantsScatter = false;
    /// The index knows functions by their addresses. These are the ones whose symbol is `name`.
    std::set<std::string> addresses;
};

struct Percentile {
    int permille = 0;
    Duration duration{};
};

struct Latencies {
    /// The part of the scope's range that lies within the trace.
    TimeRange range;
    /// The events that would tell were not recorded.
    std::optional<Topic> lacks;
    std::uint64_t count = 0;
    Duration total{};
    /// Exact, and empty without cases. The first is the minimum and the last the maximum.
    std::vector<Percentile> percentiles;
    std::vector<HistogramBar> histogram;
    /// Longest first, and the same as a table.
    std::vector<Span> cases;
    FigureTable worst;
    /// The listed cases and a few thousand others at most: one of those that would be drawn on top of each other.
    std::vector<Span> scatter;
    /// The range is too long to be replayed, so the scatter has only the longest cases around each time.
    bool scatterIsPartial = false;
    /// What `LatencyQuery::name` can be in this scope, in order. Empty for kinds that are named after threads.
    std::vector<std::string> names;
};

Ticket requestLatencies(Scheduler& scheduler, LatencyQuery query, Receiver<Latencies> receive);

/// "Median", "99.9%", "Longest"
std::string titleOf(const Percentile& percentile);

} // namespace weft
