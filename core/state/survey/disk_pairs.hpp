#pragma once

#include "core/state/survey/blind_spots.hpp"

namespace weft {

/// Holds the recent disk requests. One can end on any CPU and under any thread, so where some are not recorded, its
/// issue only counts if its own completion follows.
class DiskPairs {
public:
    void add(Moment at, HostId host, const DiskEvent& event);
    /// Adds a note for each such issue before `end`, and forgets all before it.
    void judge(Position end, const BlindSpots& disks, std::vector<Note>& notes);

private:
    using Key = std::tuple<HostId, std::uint32_t, std::uint64_t>;

    struct Issue {
        Moment at;
        Key key;
        bool isCompleted = false;
    };

    std::deque<Issue> issues_;
    absl::flat_hash_map<Key, Issue*> inFlight_;
};

} // namespace weft
