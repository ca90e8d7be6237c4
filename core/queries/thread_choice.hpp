#pragma once

#include "core/base/ids.hpp"
#include "core/scheduler/scheduler.hpp"

namespace weft {

/// A thread as a user names it. Parts that are empty fit any.
struct ThreadChoice {
    std::optional<Tid> tid;
    /// Every thread of this process.
    std::optional<Tid> pid;
    std::string comm;
    std::string host;

    /// Whether it says more than the host.
    bool namesThreads() const { return tid || pid || !comm.empty(); }
};

struct ChosenThread {
    ThreadId id = ThreadId::None;
    /// "gzip (212)"
    std::string title;
    std::string host;
    /// From its first appearance to its death or the end of the trace.
    TimeRange life;
    bool livesInRange = false;
};

/// The threads that fit, in order of appearance. A name means the threads that ended with it, and only if none of
/// those lives in `range` the ones that had it before: every child starts with its parent's name.
Ticket requestChosenThreads(Scheduler& scheduler, ThreadChoice choice, TimeRange range,
                            Receiver<std::vector<ChosenThread>> receive);

/// Indexed by HostId.
Ticket requestHostNames(Scheduler& scheduler, Receiver<std::vector<std::string>> receive);

} // namespace weft
