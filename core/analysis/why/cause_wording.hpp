#pragma once

#include "core/analysis/why/cause_totals.hpp"

namespace weft {

struct Index;

/// Ranks what a walk has found, and puts it into words.
Explanation explain(const Index& index, const CauseTotals& found);

} // namespace weft
