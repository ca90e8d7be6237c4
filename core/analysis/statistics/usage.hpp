#pragma once

#include "core/analysis/scope.hpp"
#include "core/scheduler/scheduler.hpp"

namespace weft {

struct UsageCurve {
    std::string name;
    /// Of a process: its number, as in `Slice::value`. Empty for the sum of the others, and for disks.
    std::optional<std::uint32_t> process;
    /// One per step.
    std::vector<double> values;
};

/// Curves over a range that is cut into equal steps.
struct Usage {
    TimeRange range;
    /// The last can be shorter.
    Duration step{};
    std::vector<UsageCurve> curves;
};

struct UsageQuery {
    Scope scope;
    std::size_t steps = 100;
    /// The less busy ones are added up in one more curve.
    std::size_t curves = 7;
};

/// How many CPUs each process kept busy, the busiest first. On a single CPU, handlers' time is left out.
Ticket requestCpuUsage(Scheduler& scheduler, UsageQuery query, Receiver<Usage> receive);

/// Bytes a second that each disk read and wrote, the busiest first. Only the range of the scope matters.
Ticket requestDiskUsage(Scheduler& scheduler, UsageQuery query, Receiver<Usage> receive);

} // namespace weft
