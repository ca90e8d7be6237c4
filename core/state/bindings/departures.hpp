#pragma once

#include "core/state/actions.hpp"
#include "core/store/schema.hpp"

// How tracers encode a thread's state, above all in a switch's `prev_state`.

namespace weft {

/// How `prev_state` is encoded, as far as the versions of the kernel and the tracer tell.
enum class StateEncoding : std::uint8_t {
    RawBefore3_9, ///< The task's own state bits, as for the next two.
    RawBefore4_14,
    Raw,
    Index,    ///< The kernel's own tracepoint in early 4.14.
    Shifted,  ///< The kernel's own tracepoint from 4.14.64 until it was mended in 4.20.
    Reported, ///< One bit per state that /proc shows.
};

/// The masks of a trace that says what each bit means.
struct StateBits {
    explicit StateBits(std::span<const BitName> names);

    std::int64_t preempted = 0;
    std::int64_t sleeps = 0;
    std::int64_t blocks = 0;
    /// Uninterruptible, but with nothing to do.
    std::int64_t rests = 0;
    std::int64_t stops = 0;
    std::int64_t dies = 0;
    std::int64_t isReaped = 0;
};

struct BoundEvent;

Departure departureOf(const BoundEvent& change);

/// Of a thread in a state dump. Empty for one that is dead.
std::optional<Status> dumpedStatusOf(const BoundEvent& event);

} // namespace weft
