#pragma once

#include <chrono>

namespace weft {

/// Spaces a long job's reports.
class Pace {
public:
    /// True some ten times a second.
    bool isDue() {
        const Clock::time_point now = Clock::now();
        if (now - last_ < std::chrono::milliseconds(100))
            return false;
        last_ = now;
        return true;
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point last_ = Clock::now();
};

} // namespace weft
