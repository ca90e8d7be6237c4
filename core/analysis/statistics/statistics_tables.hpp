#pragma once

#include "core/analysis/statistics/range_totals.hpp"

namespace weft {

class ThreadTable;

/// A thread's process, told by its first thread; a thread itself where that one was never seen.
ThreadId processOf(const ThreadTable& threads, ThreadId thread);

/// Gives the totals their names, and lays them out as the tables of `statisticsTables`, in that order.
/// `ofAllThreads` is for the same range and CPU: a process or container counts whole if the scope has a thread of it.
std::vector<FigureTable> layOut(const Index& index, const RangeTotals& totals, const RangeTotals& ofAllThreads);

} // namespace weft
