#pragma once

#include "core/state/bindings/bindings.hpp"
#include "core/store/merge_cursor.hpp"

namespace weft {

/// Finds out which thread a CPU runs before its next switch says so: the first later event that names the CPU's own
/// thread tells, unless events are lost before it. The search starts at `places`.
///
/// The TID is unknown if no event tells. The result is empty while it depends on blocks that are yet to be decoded.
std::optional<Mention> lookAheadForThread(const EventStore& store, const Bindings& bindings, NameTable& names,
                                          const std::vector<StreamPlace>& places, CpuId cpu);

} // namespace weft
