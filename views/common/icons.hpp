#pragma once

#include <QIcon>

namespace weft {

/// `resources/icons/NAME.svg`, with `currentColor` as the text colour of the palette in use when it is drawn.
QIcon icon(const QString& name);

} // namespace weft
