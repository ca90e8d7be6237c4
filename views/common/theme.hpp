#pragma once

#include "core/state/row.hpp"

#include <QColor>
#include <QPalette>

namespace weft {

/// How a state is drawn. States differ in height as well as in colour, which helps colour-blind readers.
struct StateLook {
    QColor colour;
    /// The share of a bar's full height.
    double height = 1;
    bool hatched = false;
};

/// The colours of the views, derived from a widget's palette.
struct Theme {
    explicit Theme(const QPalette& palette);

    StateLook look(RowState state) const;
    /// The one colour of a process, or of a function.
    QColor identityColour(std::uint32_t identity) const;
    /// The colour of a slice with this `Slice::value`.
    QColor fill(RowState state, std::uint32_t value) const;

    bool dark = false;
    QColor background;
    /// Behind rulers and headings.
    QColor panel;
    QColor text;
    QColor dimText;
    QColor grid;
    QColor border;
    QColor accent;
    QColor currentRow;
    QColor bookmark;
    QColor match;
    QColor error;
};

QColor blend(const QColor& from, const QColor& to, double share);
QColor withAlpha(QColor colour, int alpha);

/// Black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

QPalette lightPalette();
QPalette darkPalette();

} // namespace weft
