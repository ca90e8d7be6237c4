#pragma once

#include "core/state/bindings/bound_event.hpp"

namespace weft {

/// What an event of a disk request says, but for the disk's name. Empty if it is to be left out.
std::optional<DiskEvent> diskEventOf(const BoundEvent& event);

} // namespace weft
