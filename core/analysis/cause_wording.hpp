#pragma once

#include "core/analysis/findings.hpp"

namespace weft {

struct Index;

/// On the kernel's scale a lower number goes first, and those below this are real-time priorities.
constexpr int firstOrdinaryPriority = 100;
constexpr int defaultPriority = 120;

constexpr bool isRealTime(int priority) {
    return priority < firstOrdinaryPriority;
}

/// Ranks what a walk has found, and puts it into words.
Explanation explain(const Index& index, const Findings& findings);

} // namespace weft
