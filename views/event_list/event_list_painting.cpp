#include "views/event_list/event_list.hpp"

#include "views/common/text.hpp"
#include "views/common/theme.hpp"
#include "views/model/library.hpp"

#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace weft {

namespace {

constexpr int cellPadding = 5;
/// More than fits on any screen; shaping all of a huge field would stall the window.
constexpr qsizetype longestCell = 600;

} // namespace

QRect EventList::cellRect(std::uint64_t row, std::size_t column) const {
    const int section = static_cast<int>(column);
    return {header_->sectionViewportPosition(section), static_cast<int>(row - paintedTop_) * rowHeight(),
            header_->sectionSize(section), rowHeight()};
}

QString EventList::cellText(std::uint64_t row, std::size_t column) const {
    const EventRecord* event = eventAt(row);
    return event ? columns_[column].text(model_, *event, row > 0 ? eventAt(row - 1) : nullptr) : QString();
}

void EventList::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    const Theme theme(palette());
    painter.fillRect(viewport()->rect(), theme.background);
    for (std::uint64_t row = paintedTop_; row <= paintedTop_ + rowsInSight() && eventAt(row); ++row)
        paintRow(painter, row, theme);
    if (rowCount() == 0) {
        painter.setPen(theme.dimText);
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         model_.filter().isSearching() ? "Searching…"
                         : model_.isReading()          ? "Reading…"
                         : model_.filter().search()    ? "No event matches the filter."
                                                       : "This trace has no events.");
    }
}

void EventList::paintRow(QPainter& painter, std::uint64_t row, const Theme& theme) const {
    const EventRecord& event = *eventAt(row);
    const bool isBright = isSelected(row) && hasFocus();
    const QRect line(0, cellRect(row, 0).top(), viewport()->width(), rowHeight());
    if (isSelected(row))
        painter.fillRect(line, isBright ? theme.accent : theme.currentRow);
    else if (row % 2 == 1)
        painter.fillRect(line, palette().alternateBase());
    const QColor ink = isBright ? palette().color(QPalette::HighlightedText) : theme.text;

    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const EventColumn& column = columns_[i];
        QRect room = cellRect(row, i).adjusted(cellPadding, 0, -cellPadding, 0);
        painter.setPen(ink);
        if (column.kind == EventColumn::Kind::Fields && !Library::instance().templateFor(event.name)) {
            paintFields(painter, event, room, isBright ? blend(ink, theme.accent, 0.2) : theme.dimText);
            continue;
        }
        if (const ThreadRow* thread = model_.threadRow(event.thread); column.kind == EventColumn::Kind::Thread) {
            if (thread && thread->kind != ThreadKind::Idle)
                painter.fillRect(room.left(), room.top() + 4, 4, room.height() - 8,
                                 theme.identityColour(processOf(*thread)));
            room.setLeft(room.left() + 8);
        }
        // Long event names tend to differ in their ends.
        const Qt::TextElideMode cut = column.kind == EventColumn::Kind::Name ? Qt::ElideMiddle : Qt::ElideRight;
        const QString text = fontMetrics().elidedText(cellText(row, i).left(longestCell), cut, room.width());
        const Qt::Alignment alignment = (column.isNumeric() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
        painter.drawText(room, static_cast<int>(alignment.toInt()), text);
    }
}

void EventList::paintFields(QPainter& painter, const EventRecord& event, QRect room, const QColor& dim) const {
    const QFontMetrics metrics = fontMetrics();
    const QColor ink = painter.pen().color();
    const auto write = [&](const QString& text, const QColor& colour, int space) {
        const int width = metrics.horizontalAdvance(text);
        painter.setPen(colour);
        painter.drawText(room, Qt::AlignVCenter,
                         width <= room.width() ? text : metrics.elidedText(text, Qt::ElideRight, room.width()));
        room.setLeft(room.left() + width + space);
        return room.width() > 0;
    };
    for (const FieldRecord& field : event.fields) {
        if (!write(displayText(field.name) + '=', dim, 0) ||
            !write(displayText(std::string_view(field.text).substr(0, longestCell)), ink, 2 * cellPadding))
            break;
    }
}

bool EventList::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::uint64_t> row = rowAt(help->pos().y());
    const int column = header_->logicalIndexAt(help->pos().x());
    if (row && column >= 0) {
        const QRect cell = cellRect(*row, column);
        const QString text = cellText(*row, column).left(longestCell);
        if (fontMetrics().horizontalAdvance(text) > cell.width() - 2 * cellPadding)
            QToolTip::showText(help->globalPos(), plainTooltip(text), viewport(), cell);
    }
    return true;
}

} // namespace weft
