#include "views/time_panel/legend.hpp"

#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/time_graph/graph_painter.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace weft {

Legend::Legend() {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QFont small = font();
    small.setPointSizeF(QFontInfo(small).pointSizeF() * 0.9);
    setFont(small);
}

void Legend::setStates(const StateSet& states) {
    std::vector<RowState> listed;
    // Missing data comes first, as it must not be the entry that finds no room.
    for (const RowState state : {RowState::Lost, RowState::Uncovered}) {
        if (states[raw(state)])
            listed.push_back(state);
    }
    for (std::size_t i = raw(RowState::Unknown); i < raw(RowState::Lost); ++i) {
        // These have no one colour, or need no words.
        const auto state = idAt<RowState>(i);
        if (states[i] && state != RowState::Busy && state != RowState::Call && state != RowState::Idle &&
            state != RowState::Level)
            listed.push_back(state);
    }
    if (std::exchange(states_, listed) != listed)
        update();
}

QSize Legend::sizeHint() const {
    return {400, fontMetrics().height() + 7};
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint(painter);
}

void Legend::paint(QPainter& painter) const {
    constexpr int swatchWidth = 10;
    const Theme theme(palette());
    painter.setFont(font());
    painter.fillRect(rect(), theme.panel);
    painter.fillRect(0, 0, width(), 1, theme.border);
    painter.setPen(theme.dimText);
    const int full = height() - 10;
    int x = 6;
    for (const RowState state : states_) {
        const QString title = displayText(titleOf(state));
        const int textWidth = fontMetrics().horizontalAdvance(title);
        if (x + swatchWidth + 4 + textWidth > width() - 14) {
            painter.drawText(rect().adjusted(x, 0, 0, 0), Qt::AlignVCenter, "…");
            break;
        }
        const StateLook look = theme.look(state);
        const int tall = std::max(2, qRound(full * look.height));
        const QRect swatch(x, 5 + full - tall, swatchWidth, tall);
        look.hatched ? paintHatch(painter, swatch, look.colour) : painter.fillRect(swatch, look.colour);
        x += swatchWidth + 4;
        painter.drawText(rect().adjusted(x, 0, 0, 0), Qt::AlignVCenter, title);
        x += textWidth + 11;
    }
}

bool Legend::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    DetailsPage page(palette());
    for (const RowState state : states_)
        page.line(page.swatch(page.theme().look(state).colour) + htmlText(titleOf(state)));
    page.line(page.dim("A CPU takes the colour of the process that it runs. Where a pixel holds several states, they "
                       "are stacked by their share of its time."));
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), page.compactHtml(), this);
    return true;
}

} // namespace weft
