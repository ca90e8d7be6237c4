#pragma once

#include "core/workspace/work_file.hpp"

namespace weft {

struct Index;

/// A file of format 1 that no name leads to. That format named a trace by its beginning, which goes with the oldest
/// chunk, and a perf.data by a number that was new with each reading. So such a file is known by what it speaks of.
class StrayWork {
public:
    explicit StrayWork(const WorkContent& content);

    /// Tells before the trace is read.
    bool mayBeOf(const TracePart& part) const;
    /// It names a thread of the trace, with the nanosecond of its birth or with a date that the trace covers. A clock
    /// that counts from boot says less, so it counts only for perf, and if all times and threads are the trace's.
    bool isOf(const TracePart& part, const Index& index, std::size_t trace) const;

private:
    std::vector<ThreadKey> threads_;
    std::vector<TimeRange> times_;
};

} // namespace weft
