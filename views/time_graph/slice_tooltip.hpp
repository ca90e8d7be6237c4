#pragma once

#include "core/queries/log_marks.hpp"
#include "views/time_graph/row_pictures.hpp"
#include "views/time_graph/row_provider.hpp"

namespace weft {

/// What is known of the place under the pointer before its slice is.
struct SliceTooltip {
    RowLabel row;
    Timestamp time;
    /// Whose gaps matter; None for all.
    CpuId cpu = CpuId::None;
    std::optional<LogMark> log;

    QString html(const TraceModel& model, const std::optional<Slice>& slice, const std::vector<Gap>& gaps,
                 const QPalette& palette) const;
};

class DetailsPage;

/// Adds the rows that describe a slice, for tooltips and the inspector alike.
void describeSlice(DetailsPage& page, const TraceModel& model, const Slice& slice);

/// "1.2 ms", or "at least 1.2 ms" for a slice that an end of the trace cuts off.
QString sliceDuration(const TraceModel& model, const Slice& slice);

/// The catalog's title for a row that is not a thread's; empty if it has none.
QString resourceTitle(const RowCatalog& catalog, RowKey row);

} // namespace weft
