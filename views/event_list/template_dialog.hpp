#pragma once

#include "core/queries/events.hpp"

class QWidget;

namespace weft {

/// Lets the user word the fields of all events of this one's type, with this one as the preview.
void editTemplate(QWidget& parent, const EventRecord& example);

} // namespace weft
