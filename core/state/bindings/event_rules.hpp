#pragma once

#include "core/state/bindings/binding.hpp"
#include "core/state/bindings/tracer_profile.hpp"
#include "core/state/name_table.hpp"

namespace weft {

/// Binds by the names that the type declares. One that lacks a field that its meaning needs means nothing.
Binding bindEventType(const EventType& type, const TracerProfile& profile, NameTable& names);

} // namespace weft
