#pragma once

#include "core/state/bindings/bindings.hpp"

namespace weft {

/// What the types that have occurred say about each channel. Declarations count for little: trace-cmd may declare every
/// event of the kernel, and a filter may let none of an enabled type through.
struct EnabledEvents {
    /// `counts` is by TypeId.
    EnabledEvents(const Bindings& bindings, std::span<const std::uint64_t> counts);

    /// By channel. The reach is left to the caller.
    std::vector<Coverage> channels;
    /// Those that begin what is never seen to end, or repeat what another type tells. Sorted.
    std::vector<TypeId> ignoredTypes;
};

} // namespace weft
