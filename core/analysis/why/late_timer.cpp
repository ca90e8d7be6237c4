#include "core/analysis/why/late_timer.hpp"

namespace weft {

namespace {

using namespace std::chrono_literals;

/// Less than this is the usual way out of a deep idle state.
constexpr Duration shortestDelay = 500us;
/// The interrupts that have piled up come one after another, within this time.
constexpr Duration longestCatchUp = 500us;
/// More than two of the slowest kernel's ticks.
constexpr Duration longestWithoutTick = 25ms;
constexpr std::uint32_t asleep = stateBit(RowState::Sleeping) | stateBit(RowState::Blocked);

/// The longest that the CPU went on with one thing, among those that reach into `range`.
Stretch longestIn(const Index& index, RowCursors& rows, CpuId cpu, TimeRange range) {
    Stretch longest{{range.begin, range.begin}};
    for (Timestamp time = range.begin; time < range.end;) {
        const Stretch stretch = rows.at(index, RowKey::of(cpu), time);
        if (stretch.value.state != RowState::Absent && stretch.range.length() > longest.range.length())
            longest = stretch;
        time = stretch.range.end;
    }
    return longest;
}

/// Whether no healthy CPU does this without taking the timer's interrupt.
bool looksStuck(const Index& index, const Coverage& host, const WakeRecord& wake, TimeRange sleep,
                const Stretch& doing) {
    if (doing.value.state == RowState::Irq)
        return doing.range.length() >= 2 * shortestDelay;
    if (!host.has(Tally::TimerTick) && !host.has(Topic::Timers))
        return false;
    if (doing.value.state == RowState::SoftIrq)
        return doing.range.length() >= longestWithoutTick;
    // A CPU with one thread can do without ticks, so it takes a sleep that is also far longer than the one before.
    const auto before = index.row(RowKey::of(wake.woken)).before(sleep.begin - nanosecond, asleep);
    return doing.value.state == RowState::Busy && doing.range.length() >= longestWithoutTick && before &&
           4 * before->range.length() < sleep.length();
}

} // namespace

std::optional<LateTimer> findLateTimer(const Index& index, const Coverage& host, RowCursors& rows,
                                       const WakeRecord& wake, TimeRange sleep) {
    const Waker& waker = wake.waker;
    if (waker.cpu == CpuId::None || waker.timerDelay.value_or(sleep.length()) < shortestDelay)
        return std::nullopt;
    const Timestamp from = std::max(sleep.begin, waker.sent - waker.timerDelay.value_or(longestCatchUp));
    const Stretch doing = longestIn(index, rows, waker.cpu, {from, waker.sent});
    if (!waker.timerDelay && (doing.range.end > waker.sent || !looksStuck(index, host, wake, sleep, doing)))
        return std::nullopt;

    Blame blame{.thread = wake.woken, .reason = Reason::Interrupt, .call = wake.call};
    blame.isLateTimer = true;
    blame.isInferred = !waker.timerDelay;
    if (isOnCpu(doing.value.state))
        blame.device = NameId{doing.value.label};
    else if (doing.value.state == RowState::Busy)
        blame.holder = ThreadId{doing.value.label};
    return LateTimer{waker.timerDelay ? from : doing.range.begin, blame};
}

} // namespace weft
