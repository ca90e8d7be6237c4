#pragma once

#include "core/state/bindings/bindings.hpp"
#include "core/store/merge_cursor.hpp"

namespace weft {

/// Finds out which thread a stream's CPU runs before its next switch says so: the first event from `place` on that
/// names the CPU's own thread tells, unless events are lost before it.
///
/// The TID is unknown if no event tells. The result is empty while it depends on blocks that are yet to be decoded.
std::optional<Mention> lookAheadForThread(const EventStore& store, const Bindings& bindings, NameTable& names,
                                          StreamId id, const StreamPlace& place);

} // namespace weft
