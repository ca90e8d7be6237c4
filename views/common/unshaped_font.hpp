#pragma once

#include <QFont>

namespace weft {

/// For a widget that lays out much text in each frame, where kerning and ligatures take most of the time. All else is
/// inherited, and scripts that need shaping still get it.
inline QFont unshapedFont() {
    QFont font;
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

} // namespace weft
