#pragma once

#include "core/state/bindings/bindings.hpp"
#include "core/store/stored_event.hpp"

namespace weft {

/// An event whose fields are read by their role.
struct BoundEvent {
    const StoredEvent& stored;
    const Binding& binding;
    const Bindings::Stream& stream;

    bool has(Role role) const { return binding.has(role); }

    std::int64_t integer(Role role, std::int64_t absent = 0) const {
        return has(role) ? stored.integer(binding.field(role)) : absent;
    }

    std::optional<std::int64_t> optional(Role role) const {
        return has(role) ? std::optional(integer(role)) : std::nullopt;
    }

    Tid tid(Role role) const { return static_cast<Tid>(integer(role, unknownTid)); }
    std::string_view text(Role role) const { return has(role) ? stored.text(binding.field(role)) : std::string_view(); }

    /// The CPU that `number` names on this event's host.
    CpuId cpuNumbered(std::int64_t number) const {
        return number >= 0 && number < maxCpus ? makeCpuId(stream.host, static_cast<std::uint32_t>(number))
                                               : CpuId::None;
    }

    CpuId cpu() const {
        return binding.placeless ? CpuId::None : cpuNumbered(integer(Role::OwnCpu, stored.block->summary().cpu));
    }
};

} // namespace weft
