#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/why/why.hpp"

namespace weft {

/// A row per cause, and a row per step.
FigureTable causeTable(const Explanation& explanation);
FigureTable pathTable(const Explanation& explanation);

} // namespace weft
