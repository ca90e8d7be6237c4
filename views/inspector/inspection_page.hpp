#pragma once

#include "views/model/trace_model.hpp"

class QPalette;

namespace weft {

/// Laying out more would stall the window.
constexpr std::size_t filesPerPage = 1000;

/// The state at the cursor as rich text. Its links are `command:NAME`, `thread:ID`, `event:POSITION:TIME`, `time:TIME`
/// and `files:SKIPPED`, which asks for another page of `files`.
QString inspectionPage(const TraceModel& model, const Inspection& inspection, const QPalette& palette,
                       const OpenFiles& files);

} // namespace weft
