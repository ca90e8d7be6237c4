#pragma once

#include "tests/support/opened_trace.hpp"

#include "core/state/coverage.hpp"
#include "core/state/journal.hpp"

#include <set>

namespace weft::test {

/// All that Weft says of a trace's threads, by TID, so that two recordings of one run can be compared.
struct Story {
    explicit Story(OpenedTrace& trace);

    /// A sentence for each claim of `part` that this story contradicts. Unknowns contradict nothing.
    std::vector<std::string> contradictionsIn(const Story& part) const;

    struct Doing {
        TimeRange range;
        RowState state = RowState::Unknown;
        std::string call;
    };

    struct Wake {
        Timestamp runnable;
        Timestamp sent;
        /// Unknown unless a thread itself woke it.
        Tid waker = unknownTid;
        WakeReason reason = WakeReason::Unknown;
    };

    /// Each in time order.
    std::map<Tid, std::vector<Doing>> doings;
    std::map<Tid, std::vector<Wake>> wakes;
    /// By kind, TID and end: the beginning. A disk request has no TID here.
    std::multimap<std::tuple<SpanKind, Tid, Timestamp>, Timestamp> spans;
    /// By time and CPU.
    std::map<std::pair<Timestamp, CpuId>, Tid> eventThreads;
    /// Those that an exec has moved from one thread to another. They are not compared.
    std::set<Tid> tradedTids;
    Coverage coverage;
};

} // namespace weft::test
