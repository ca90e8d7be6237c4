#pragma once

#include "views/model/trace_model.hpp"

class QWidget;

namespace weft {

/// Asks for a title and a note, and saves a bookmark on the selection or else the cursor.
void addBookmark(QWidget& parent, TraceModel& model);
void editBookmark(QWidget& parent, TraceModel& model, const Bookmark& bookmark);

void goToBookmark(TraceModel& model, const Bookmark& bookmark);
/// To the first after the cursor (1), or the last before it (-1).
void stepBookmark(TraceModel& model, int direction);

/// Its note with the line breaks kept.
QString noteHtml(const Bookmark& bookmark);

} // namespace weft
