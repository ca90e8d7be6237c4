#pragma once

namespace weft {

struct TraceTab;

/// Asks for a file, and saves the timelines there as they are shown.
void exportTimeline(TraceTab& tab);

/// Asks for a file, and writes the matching events of the selection there, or else those of the visible range.
void exportEvents(TraceTab& tab);

} // namespace weft
