#pragma once

#include "core/state/survey/blind_spots.hpp"

namespace weft {

/// An event that says where a thread is with the scheduler.
struct Step {
    enum class Kind : std::uint8_t { Enters, IsPreempted, FallsAsleep, Leaves, IsBorn, WakeSent, WakeArrives, Moves };

    Moment at;
    Kind kind = Kind::Enters;
    HostTid thread;
    /// The thread's CPU before the step and after it. They differ only for a move.
    CpuId from = CpuId::None;
    CpuId to = CpuId::None;
    /// After the step.
    bool isOnCpu = false;
    /// It was sent a wake-up while on its CPU, which no event has shown to arrive.
    bool wasWokenEarly = false;
    /// Whether it is in a system call, where the trace shows that.
    Mode mode = Mode::Unknown;
    /// Of Enters: when that CPU last had nothing to run.
    Position cpuWentIdle{};
};

/// The latest time at which each CPU was seen idle.
using IdleTimes = absl::flat_hash_map<CpuId, Timestamp>;

/// A thread was woken, and is not seen to run before its next wake-up, or ever though its CPU fell idle.
struct UnseenRun {
    HostTid thread;
    /// Where it must have run.
    CpuId cpu = CpuId::None;
    Position after{};
    Position before{};
};

/// Holds the recent steps of all threads, and checks each wait against the step that ends it.
class ThreadSteps {
public:
    /// Steps come in order. It completes one from the thread's earlier steps, and returns it.
    const Step& add(const Step& step);
    /// Has it had a step lately?
    bool knows(HostTid thread) const { return latest_.contains(thread); }
    /// Events are lost, so modes do not carry over.
    void forgetModes() { modesFrom_ = dropped_ + steps_.size(); }
    void dropBefore(Position position);

    /// Those that no blind spot explains, each only once.
    std::vector<UnseenRun> takeUnseenRuns(Position end, const BlindSpots& switches, const IdleTimes& lastIdle);

    /// Adds a note for each wait that begins before `end` and did not go as the machine would think.
    void judge(Position end, const BlindSpots& switches, const IdleTimes& lastIdle, std::vector<Note>& notes) const;

private:
    struct Linked : Step {
        /// The distance to the thread's next step, or 0.
        std::uint32_t next = 0;
        /// An earlier step has shown it to leave its CPU.
        bool hasLeft = false;
        bool isReported = false;
    };

    static const Linked* nextOf(const Linked& step) { return step.next == 0 ? nullptr : &step + step.next; }
    static const Linked* nextButMoves(const Linked& step);
    static bool isWokenTwice(const Linked& step);
    static bool neverRuns(const Linked& step, const IdleTimes& lastIdle);
    static bool isConfirmed(const Linked& step, const Coverage& coverage, const BlindSpots& switches);
    static std::optional<Note::Kind> faultOf(const Linked& step, const Coverage& coverage);

    std::vector<Linked> steps_;
    /// Steps are numbered from the trace's first.
    std::uint64_t dropped_ = 0;
    std::uint64_t modesFrom_ = 0;
    absl::flat_hash_map<HostTid, std::uint64_t> latest_;
};

} // namespace weft
