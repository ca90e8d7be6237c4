#pragma once

#include "core/analysis/findings.hpp"

namespace weft {

struct Index;

/// Ranks what a walk has found, and puts it into words.
Explanation explain(const Index& index, const Findings& findings);

} // namespace weft
