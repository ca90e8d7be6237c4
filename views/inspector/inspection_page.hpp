#pragma once

#include "views/model/trace_model.hpp"

class QPalette;

namespace weft {

/// The state at the cursor as rich text. Its links are `command:NAME`, `thread:ID`, `event:POSITION:TIME`, `time:TIME`
/// and `files`, which asks for `allFiles`.
QString inspectionPage(const TraceModel& model, const Inspection& inspection, const QPalette& palette, bool allFiles);

} // namespace weft
