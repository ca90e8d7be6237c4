#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/scope.hpp"
#include "core/scheduler/scheduler.hpp"

#include <array>

namespace weft {

struct TableName {
    std::string_view name;
    std::string_view title;
};

constexpr std::array<TableName, 13> statisticsTables{{{"system", "System"},
                                                      {"cpus", "CPUs"},
                                                      {"threads", "Threads"},
                                                      {"processes", "Processes"},
                                                      {"process_tree", "Process tree"},
                                                      {"containers", "Containers"},
                                                      {"syscalls", "System calls"},
                                                      {"irqs", "IRQs"},
                                                      {"softirqs", "Softirqs"},
                                                      {"disks", "Disks"},
                                                      {"files", "Files"},
                                                      {"functions", "Functions"},
                                                      {"event_types", "Event types"}}};

struct Statistics {
    /// Its range is the part that lies within the trace.
    Scope scope;
    /// Those of `statisticsTables`, in that order.
    std::vector<FigureTable> tables;

    /// Throws std::out_of_range.
    const FigureTable& table(std::string_view name) const;
};

/// Times are cut at the range's ends. Calls, handlers and requests count whole, in the range in which they end.
/// It replays only the events between each end and its nearest checkpoint.
Ticket requestStatistics(Scheduler& scheduler, Scope scope, Receiver<std::shared_ptr<const Statistics>> receive);

} // namespace weft
