#pragma once

#include "core/analysis/range_totals.hpp"

namespace weft {

class ThreadTable;

/// A thread's process, told by its first thread; a thread itself where that one was never seen.
ThreadId processOf(const ThreadTable& threads, ThreadId thread);

/// Gives the totals their names, and lays them out as the tables of `statisticsTables`, in that order.
std::vector<FigureTable> layOut(const Index& index, const RangeTotals& totals);

} // namespace weft
