#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace weft::bench {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

inline void report(std::string_view title, Milliseconds time) {
    fmt::print("{:<52} {:9.1f} ms\n", title, time.count());
}

/// The times that one kind of work has taken.
class Samples {
public:
    template <class Work>
    void time(Work work) {
        const Clock::time_point start = Clock::now();
        work();
        times_.emplace_back(Clock::now() - start);
    }

    void report(std::string_view title) {
        if (times_.empty())
            return;
        std::ranges::sort(times_);
        fmt::print("{:<52} {:9.1f} ms median, {:.1f} 99th percentile, {:.1f} longest of {}\n", title, percentile(50),
                   percentile(99), percentile(100), times_.size());
    }

private:
    double percentile(std::size_t percent) const { return times_[(times_.size() * percent + 99) / 100 - 1].count(); }

    std::vector<Milliseconds> times_;
};

} // namespace weft::bench
