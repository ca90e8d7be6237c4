#pragma once

#include "core/state/bindings/tracer_profile.hpp"
#include "core/store/event_store.hpp"
#include "core/store/stored_event.hpp"

namespace weft {

/// Equal for two records of one event, also by two tracers.
std::uint64_t fingerprintOf(const StoredEvent& event, const EventType& type, const TracerProfile& profile);

/// Two records of one event lie this close, unless something stops the CPU between them.
constexpr Duration copyDistance = std::chrono::microseconds(100);

/// Whether two kernel traces, which have been decoded, share events or are pieces of one file, and so are of one boot
/// of one machine.
bool areOfOneRun(const EventStore& store, std::span<const TracerProfile> profiles, std::size_t one, std::size_t other);

} // namespace weft
