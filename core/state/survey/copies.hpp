#pragma once

#include "core/state/bindings/bound_event.hpp"

#include <absl/container/inlined_vector.h>

// One event of the kernel is written once for each session, channel or instance that has it enabled.

namespace weft {

/// Tells which events repeat one that another stream has just given for the same CPU. It goes by the events themselves,
/// so where one stream loses events, ends or is filtered, the other fills in.
class CopyFinder {
public:
    CopyFinder(const EventStore& store, const Bindings& bindings);

    /// Is asked for every event, in order.
    bool isCopy(const BoundEvent& event) {
        return rivalry_[raw(event.stored.type)] != noRivalry && findOriginal(event);
    }

private:
    static constexpr std::uint32_t noRivalry = 0xFFFFFFFF;

    struct Original {
        std::uint64_t fingerprint = 0;
        Timestamp time = Timestamp::min();
        /// Those that have given it. A stream that gives it again means another event.
        absl::InlinedVector<StreamId, 2> streams;
    };

    struct Recent {
        std::array<Original, 64> ring;
        std::size_t next = 0;
        /// When a copy last came right after its original.
        Timestamp confirmed = Timestamp::min();
    };

    bool findOriginal(const BoundEvent& event);

    const EventStore* store_;
    /// By TypeId: a number that the types share which can record the same events.
    std::vector<std::uint32_t> rivalry_;
    absl::flat_hash_map<CpuId, std::unique_ptr<Recent>> recent_;
};

} // namespace weft
