#pragma once

#include "core/analysis/range_totals.hpp"

namespace weft {

/// Gives the totals their names, and lays them out as the tables of `statisticsTables`, in that order.
std::vector<FigureTable> layOut(const Index& index, const RangeTotals& totals);

} // namespace weft
