#include "core/state/bindings/departures.hpp"

#include "core/state/bindings/bound_event.hpp"

namespace weft {

namespace {

Departure decodeRaw(std::int64_t state, StateEncoding encoding) {
    constexpr std::int64_t idle = 1026;
    const bool before4_14 = encoding != StateEncoding::Raw;
    // The bit above all states marks a preemption, and moves up whenever the kernel gains a state.
    if (state == 0 || state == 1024 || state == 2048 || state == 4096 || state == 256)
        return Departure::Preempted;
    if (state == 512)
        return encoding == StateEncoding::RawBefore4_14 ? Departure::Sleeps : Departure::Preempted;
    if (state == 64 || state == 128)
        return before4_14 == (state == 64) ? Departure::LikelyDies : Departure::LikelySleeps;
    if ((state & idle) == idle)
        return Departure::Sleeps;
    if (state & (16 | 32))
        return Departure::Dies;
    if (state & (4 | 8))
        return Departure::Stops;
    return state & 2 ? Departure::Blocks : state & 1 ? Departure::Sleeps : Departure::Unknown;
}

Departure decodeDeparture(std::int64_t state, StateEncoding encoding) {
    switch (encoding) {
    case StateEncoding::Reported:
        if (state == 64 || state == 128)
            return Departure::LikelySleeps;
        return state == 16 ? Departure::DiesAndIsReaped : decodeRaw(state, StateEncoding::Raw);
    case StateEncoding::Shifted:
        return state == 256 ? Departure::PreemptedOrIdle : decodeDeparture(state >> 1, StateEncoding::Reported);
    case StateEncoding::Index:
        return state < 1 || state > 8 ? Departure::Preempted
                                      : decodeDeparture(std::int64_t{1} << (state - 1), StateEncoding::Reported);
    default: return decodeRaw(state, encoding);
    }
}

Departure decodeBits(std::int64_t state, const StateBits& bits) {
    if (state & bits.preempted)
        return Departure::Preempted;
    if (state & bits.isReaped)
        return Departure::DiesAndIsReaped;
    if (state & bits.dies)
        return Departure::Dies;
    if (state & bits.stops)
        return Departure::Stops;
    if (state & (bits.rests | bits.sleeps))
        return Departure::Sleeps;
    // The bit of a preemption lies above all that have a letter.
    const bool isAboveAll =
        state > (bits.dies | bits.isReaped | bits.rests) && std::has_single_bit(std::uint64_t(state));
    return state & bits.blocks        ? Departure::Blocks
           : state == 0 || isAboveAll ? Departure::Preempted
                                      : Departure::Unknown;
}

/// Distributions mended the shifted encoding without changing the version. It has no 0, which is otherwise common.
bool blockHasRunnableState(const BoundEvent& event) {
    const Column& states = event.stored.run->columns[event.binding.field(Role::Code)];
    for (std::uint32_t row = 0; row < event.stored.run->items; ++row)
        if (states[row] == 0)
            return true;
    return false;
}

} // namespace

StateBits::StateBits(std::span<const BitName> names) {
    const auto maskOf = [&](std::string_view letters) {
        std::uint64_t mask = 0;
        for (const BitName& bit : names)
            if (bit.name.size() == 1 && letters.find(bit.name[0]) != std::string_view::npos)
                mask |= bit.mask;
        return static_cast<std::int64_t>(mask);
    };
    preempted = maskOf("+");
    sleeps = maskOf("S");
    blocks = maskOf("D");
    rests = maskOf("INP");
    stops = maskOf("Tt");
    // Kernels that have "x" give it for every last switch, and no other letter.
    dies = maskOf("Zx");
    isReaped = maskOf("X");
}

Departure departureOf(const BoundEvent& change) {
    if (!change.has(Role::Code))
        return Departure::Unknown;
    const std::int64_t state = change.integer(Role::Code);
    StateEncoding encoding = change.stream.profile->stateEncoding;
    if (encoding == StateEncoding::Shifted && blockHasRunnableState(change))
        encoding = StateEncoding::Reported;
    // These two are faults of the kernel, which its own list of bits does not share.
    const bool defiesBits = encoding == StateEncoding::Shifted || encoding == StateEncoding::Index;
    return change.binding.stateBits && !defiesBits ? decodeBits(state, *change.binding.stateBits)
                                                   : decodeDeparture(state, encoding);
}

std::optional<Status> dumpedStatusOf(const BoundEvent& event) {
    // The dump calls a runnable thread forked. It has one value for sleep, interruptible or not, and 7 for the dead.
    constexpr std::array statuses{Status::Unknown, Status::Runnable, Status::Runnable, Status::Unknown,
                                  Status::Zombie,  Status::Sleeping, Status::Runnable};
    const auto status = static_cast<std::size_t>(event.integer(Role::Code));
    return status < statuses.size() ? std::optional(statuses[status]) : std::nullopt;
}

} // namespace weft
