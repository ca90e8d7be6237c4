#pragma once

#include <string>

// Priorities are numbers on the kernel's scale, where lower goes first. People see them as chrt and nice give them.

namespace weft {

/// Those below this are real-time priorities.
constexpr int firstOrdinaryPriority = 100;
constexpr int defaultPriority = 120;

constexpr bool isRealTime(int priority) {
    return priority < firstOrdinaryPriority;
}

/// "real-time 90", "nice 0"
inline std::string priorityText(int priority) {
    if (priority < 0)
        return "deadline";
    return isRealTime(priority) ? "real-time " + std::to_string(firstOrdinaryPriority - 1 - priority)
                                : "nice " + std::to_string(priority - defaultPriority);
}

} // namespace weft
