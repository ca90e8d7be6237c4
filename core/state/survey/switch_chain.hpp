#pragma once

#include "core/state/survey/notes.hpp"

#include <absl/container/flat_hash_set.h>

namespace weft {

/// The recent switches of one source. Each should take off the thread that the one before put on.
struct SwitchChain {
    struct Link {
        /// The time since the switch before, or since the source resumed.
        Moment since;
        Moment at;
        /// Unknown at the chain's beginning.
        Tid expected = unknownTid;
        Tid from = unknownTid;
        Tid to = unknownTid;
        bool dies = false;
        /// Switches are missing before it.
        bool isBroken = false;
        /// The events before it are of more than one thread.
        bool mixesThreads = false;
        /// The survey has drawn its conclusion from that.
        bool isSettled = false;
        /// The CPU's first event since the switch before, unless events name their own thread.
        std::optional<Moment> firstEvent;
    };

    std::vector<Link> links;
    /// The next link, as far as it is known.
    Link open;

    /// `madeCalls` tells whether the CPU has had a system call since the switch before.
    Link& add(Moment at, Tid from, Tid to, bool madeCalls);
    void restart(Moment at) { open = {.since = at}; }
    /// The one that spans the time from after one event to another. Null if a switch lies between them.
    Link* across(Position after, Position before);
    void dropBefore(Position position);
};

/// When a second thread calls exec, it and its leader trade TIDs, which breaks a chain though nothing is missing.
void excuseExecs(std::span<SwitchChain* const> chains);

/// Finds out from a channel's chains whether it records only some threads. No tracer says so in its trace.
class TaskFilter {
public:
    struct Evidence {
        std::span<SwitchChain* const> chains;
        /// A TID for each time that a thread was woken twice without a switch to it.
        std::vector<Tid> unseenRuns;
        /// The tracer could follow one thread, and no event of an idle task says that it does not.
        bool mayFollowOneThread = false;
    };

    void judge(const Evidence& evidence);

    Reach reach() const { return reach_; }
    /// Unless it reaches all threads.
    const absl::flat_hash_set<Tid>& followed() const { return followed_; }

private:
    bool followsOwnEvents(const Evidence& evidence);
    bool followsSomeThreads(const Evidence& evidence, std::size_t signs);
    bool followsOneThread(const Evidence& evidence);

    Reach reach_ = Reach::AllThreads;
    absl::flat_hash_set<Tid> followed_;
};

} // namespace weft
