#pragma once

#include "core/analysis/why/why.hpp"

#include <absl/container/flat_hash_map.h>

#include <span>

namespace weft {

/// What a step is put down to.
struct Blame {
    ThreadId thread = ThreadId::None;
    Reason reason = Reason::Unknown;
    NameId call = NameId::None;
    NameId object = NameId::None;
    NameId device = NameId::None;
    ThreadId holder = ThreadId::None;
    bool isInferred = false;
    /// Of Unknown: the trace does not even tell that the thread waited.
    bool isUnseen = false;
    /// Of Interrupt: the handler cut into the thread's time on a CPU, and did not end a wait.
    bool isOnCpu = false;
    // As in Cause.
    bool isLateTimer = false;
    bool outranksHolder = false;
    NameId holderCall = NameId::None;

    bool operator==(const Blame&) const = default;

    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Blame& blame) {
        return Hash::combine(std::move(hash), blame.thread, blame.reason, blame.call, blame.object, blame.device,
                             blame.holder, blame.holderCall);
    }
};

/// A thread that waits for the next one of a chain, and the call that it does so in.
struct Waiter {
    ThreadId thread = ThreadId::None;
    NameId call = NameId::None;
    NameId object = NameId::None;
    /// The next one is its creator.
    bool isUnborn = false;
};

/// The steps that a walk has found, added up by what they are put down to.
class CauseTotals {
public:
    static constexpr std::size_t waitersKept = 6;

    struct Total {
        Blame blame;
        Duration duration{};
        std::uint64_t count = 0;
        TimeRange longest;
        CpuId cpu = CpuId::None;
        /// Those that waited for the blamed thread during the longest step, or the first few of them.
        std::vector<Waiter> waiters;
    };

    /// Steps come in time order. One that goes on from the last with the same blame extends it.
    void add(TimeRange step, const Blame& blame, CpuId cpu, std::span<const Waiter> waiters);

    ThreadId thread = ThreadId::None;
    TimeRange range;
    std::vector<Total> totals;
    /// `PathStep::cause` is an index into `totals`.
    std::vector<PathStep> path;
    bool pathIsSummary = false;

private:
    void summarisePath();

    absl::flat_hash_map<Blame, std::uint32_t> numbers_;
    std::optional<PathStep> last_;
};

} // namespace weft
