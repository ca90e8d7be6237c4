#pragma once

#include "core/analysis/why/cause_totals.hpp"
#include "core/index/row_cursors.hpp"

namespace weft {

/// The end of a sleep that is owed to the CPU which should have run its timer.
struct LateTimer {
    Timestamp since;
    Blame blame;
};

/// For a `sleep` that a timer's handler ended with `wake`. Empty if nothing shows that the timer was late.
std::optional<LateTimer> findLateTimer(const Index& index, const Coverage& host, RowCursors& rows,
                                       const WakeRecord& wake, TimeRange sleep);

} // namespace weft
