#pragma once

#include "core/base/time.hpp"
#include "core/state/coverage.hpp"

#include <string>
#include <vector>

namespace weft {

struct Index;

/// Which figures a host's events can tell.
struct Recorded : Coverage {
    /// Its tracer counts the events that it drops.
    bool losses = false;
};

/// What was recorded at some time within a range.
struct TraceCoverage {
    explicit TraceCoverage(const Index& index, TimeRange range = {Timestamp::min(), Timestamp::max()});

    bool anyHas(Topic topic) const;
    /// Says what a filter on threads has left out. Empty if there was none.
    std::string describeReach() const;

    /// By HostId.
    std::vector<Recorded> hosts;
};

} // namespace weft
