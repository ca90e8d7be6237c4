#pragma once

#include "core/state/row.hpp"
#include "core/state/vocabulary.hpp"

#include <algorithm>

namespace weft {

/// A part of a topic that a recording can leave out on its own.
enum class Subtopic : std::uint8_t {
    AllCalls, ///< So a thread outside a call runs its own code.
    Reads,
    Writes,
    Exits,
    Frees,
    WakeSendings,
    WakeArrivals,
    FirstWakeups,
    Migrations,
    Requeues,
    DiskSizes, ///< Without them a read or write is not told from other requests.
};

/// Whose switches are recorded, from the least to the most.
enum class Reach : std::uint8_t {
    OwnEvents,   ///< Only what happens while one of some threads is on the CPU: not the switch to it, nor its wake-up.
    SomeThreads, ///< Those in which one of some threads takes part.
    AllThreads,
};

/// What is being recorded, as the events show it.
struct Coverage {
    using StoredAsBytes = void;

    Topics topics;
    EnumSet<Subtopic> subtopics;
    EnumSet<Tally> tallies;
    /// Means nothing without switches.
    Reach reach = Reach::AllThreads;

    bool has(Topic topic) const { return topics.has(topic); }
    bool has(Subtopic subtopic) const { return subtopics.has(subtopic); }
    bool has(Tally tally) const { return tallies.has(tally); }

    void add(const Coverage& other) {
        if (other.has(Topic::Switches))
            reach = has(Topic::Switches) ? std::max(reach, other.reach) : other.reach;
        topics.add(other.topics);
        subtopics.add(other.subtopics);
        tallies.add(other.tallies);
    }

    bool operator==(const Coverage&) const = default;
};

/// What a CPU's events do not tell for a while, though its host's recording does.
struct CpuGap {
    Topics missing;
    /// Lost or Uncovered if threads' states are missing, else Absent.
    RowState look = RowState::Absent;
    /// Events are lost that tell nothing of what threads do.
    bool losesOthers = false;

    bool isOpen() const { return look != RowState::Absent || losesOthers; }
    bool operator==(const CpuGap&) const = default;
};

} // namespace weft
