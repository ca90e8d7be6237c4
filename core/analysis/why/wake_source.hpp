#pragma once

#include "core/analysis/why/cause_totals.hpp"
#include "core/index/row_cursors.hpp"

namespace weft {

/// Who or what a wait is owed to.
struct WakeSource {
    /// For the time before `threadSince`.
    Blame blame;
    /// The thread to follow from `threadSince` on, or None. One that serves a device is followed only from when the
    /// device called on it.
    ThreadId thread = ThreadId::None;
    Timestamp threadSince = Timestamp::min();
};

/// Reads a wake-up in the light of what the trace records and what it does not.
WakeSource sourceOf(const Index& index, const Coverage& host, RowCursors& rows, const WakeRecord& wake);

/// For a wait in `call` whose wake-up was not recorded.
Blame blameWithoutWakeup(const Index& index, ThreadId thread, NameId call);

} // namespace weft
