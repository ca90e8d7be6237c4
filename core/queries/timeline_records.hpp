#pragma once

#include "core/index/index.hpp"
#include "core/queries/timeline.hpp"

// What the tables hold, as the timelines take it. For queries, on the scheduler's thread.

namespace weft {

Slice describeSlice(const Index& index, RowKey row, const Stretch& stretch);
/// `Slice::value` for a label of this row.
std::uint32_t sliceValue(const Index& index, RowKey row, std::uint32_t label);
Wakeup describeWakeup(const Index& index, const WakeRecord& record);

} // namespace weft
