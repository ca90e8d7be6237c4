#pragma once

#include "core/state/survey/notes.hpp"

#include <absl/functional/function_ref.h>

namespace weft {

/// Tests a trace's claim to have every system call. A thread can only fall asleep in a call, so one that does so
/// outside shows that some calls are left out, or all of them for a while.
class CallWatch {
public:
    /// The end of a time without any call, or its beginning.
    struct PauseEdge {
        Moment at;
        bool begins = false;
        /// Of a beginning: the topics and tallies that went on.
        Coverage rest;
    };

    /// Tells which topics and tallies went on from then until now.
    using Since = absl::FunctionRef<Coverage(Timestamp)>;

    void start(Moment at) { afterLastCall_ = at; }

    /// An entry or an exit.
    void addCall(Moment at, Since since) {
        if (sleptOutside_ || !stuck_.empty() || !hasCalls_) [[unlikely]]
            endSilence(at, since);
        afterLastCall_ = at.next();
        switches_ = 0;
    }

    void addSwitch() { ++switches_; }
    /// `mode` is the thread's as it falls asleep, and `madeCalls` tells whether it has any since it was switched in.
    void addSleep(Tid thread, Mode mode, bool madeCalls);

    bool seesAllCalls() const;
    /// Those since the last time. Unless they are `wanted`, only the end of one that has been given.
    std::vector<PauseEdge> takePauses(bool wanted, bool hasEnded, Since since);

private:
    /// If that many threads are stuck.
    bool isPaused(std::size_t stuck) const;
    void endSilence(Moment at, Since since);

    Moment afterLastCall_;
    bool hasCalls_ = false;
    std::uint64_t switches_ = 0;
    /// Since the last call.
    bool sleptOutside_ = false;
    /// Threads that have run and slept again within one call, since then. One may; several at once are not seen right.
    std::vector<Tid> stuck_;
    std::uint64_t silencesWithSleeps_ = 0;
    std::uint64_t sleepsInCalls_ = 0;
    std::vector<std::pair<PauseEdge, Moment>> pauses_;
    /// The first of `pauses_`, or else the present silence, has had its beginning taken.
    bool beginningIsTaken_ = false;
};

} // namespace weft
