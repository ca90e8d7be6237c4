#pragma once

#include "core/base/ids.hpp"
#include "core/base/priority.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/state/vocabulary.hpp"

#include <variant>

namespace weft {

/// What used a stretch of the time that a thread took.
enum class Reason : std::uint8_t { Running, WaitingForCpu, Timer, Disk, Network, Interrupt, Unknown };

/// The word of the command line: "waiting_for_cpu".
std::string_view nameOf(Reason reason);

/// A thread as it was at some time. Texts here and below are empty where the trace does not tell.
struct Participant {
    ThreadId id = ThreadId::None;
    Tid tid = 0;
    std::string name;
    /// "gzip (212)"
    std::string title;
    std::optional<int> priority;
};

/// The steps that have one thread, reason, call, object and holder.
struct Cause {
    Participant thread;
    Reason reason = Reason::Unknown;
    Duration duration{};
    std::uint64_t count = 0;
    /// Its longest step.
    TimeRange longest;
    std::string call;
    /// The call's file or peer, or else `device`.
    std::string object;
    /// The disk, or the handler that ended the wait or took the CPU.
    std::string device;
    /// Of a wait for a CPU. `cpu` is None if it was not always the same.
    std::optional<Participant> holder;
    CpuId cpu = CpuId::None;
    /// The holder should have given way, since the waiting thread is real-time and outranks it. This is its call.
    bool outranksHolder = false;
    std::string holderCall;
    /// The wait should have ended, but `cpu` did not run the timer. `device` is the handler that it was in.
    bool isLateTimer = false;
    /// The threads that waited for each other during the longest step: the one asked about first, `thread` last.
    /// A long chain lacks its middle.
    std::vector<Participant> chain;
    /// The holder has a lower priority than the real-time thread that was asked about.
    bool isInversion = false;
    /// The events that would prove it were not recorded, so it rests on the call or on what else the trace holds.
    bool isInferred = false;
    /// "logger (155) was kept off CPU 1 by encoder (156)", without the duration.
    std::string sentence;
};

/// A time during which one thread was the reason, in one way.
struct PathStep {
    TimeRange range;
    ThreadId thread = ThreadId::None;
    /// The index of its cause.
    std::uint32_t cause = 0;
};

struct Explanation {
    Participant thread;
    std::string host;
    /// What was asked for, as far as the thread lived then.
    TimeRange range;
    /// A few sentences that tell the story.
    std::vector<std::string> summary;
    /// Longest first. They add up to the range.
    std::vector<Cause> causes;
    /// The causes' times by reason, longest first.
    std::vector<std::pair<Reason, Duration>> reasons;
    /// In time order and without gaps.
    std::vector<PathStep> path;
    /// It would have more than `maxPathSteps`, so runs of short steps stand as one, of the cause that took most.
    bool pathIsSummary = false;
    /// Events whose lack leaves part of the time unknown.
    std::vector<Topic> lacks;

    /// From 0 to 1.
    double shareOf(const Cause& cause) const { return std::chrono::duration<double>(cause.duration) / range.length(); }
};

/// "running 2.1 s, timer 459 ms, waiting for a CPU 3 ms"
std::string reasonsText(const Explanation& explanation);

constexpr std::size_t maxPathSteps = 200'000;

struct WhyQuery {
    ThreadId thread = ThreadId::None;
    /// A time stands for the thread's whole time off the CPU around it, or else for its whole time on it.
    std::variant<TimeRange, Timestamp> when = TimeRange{Timestamp::min(), Timestamp::max()};
};

/// Follows the wakers back, through other threads, to what used the time.
Ticket requestExplanation(Scheduler& scheduler, WhyQuery query, Receiver<Explanation> receive);

} // namespace weft
