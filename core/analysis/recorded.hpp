#pragma once

#include "core/state/bindings/binding.hpp"

#include <bitset>

namespace weft {

struct Index;

/// Which figures a host's events can tell.
struct Recorded : Coverage {
    /// Indexed by Tally.
    std::bitset<raw(Tally::PacketOut) + 1> tallies;
    bool reads = false;
    bool writes = false;
    /// Its tracer counts the events that it drops.
    bool losses = false;
    /// Its disk requests have sizes, without which a read or write is not told from other requests.
    bool diskSizes = false;

    bool has(Topic topic) const { return topics.has(topic); }
    bool has(Tally tally) const { return tallies[raw(tally)]; }
};

struct TraceCoverage {
    explicit TraceCoverage(const Index& index);

    bool anyHas(Topic topic) const;

    /// By HostId.
    std::vector<Recorded> hosts;
    /// By TypeId.
    std::vector<HostId> hostOfType;
};

} // namespace weft
