#include "views/time_graph/graph_painter.hpp"

#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"
#include "views/time_graph/bar_image.hpp"

#include <QPaintEngine>
#include <QPainter>

namespace weft {

namespace {

void paintFoldMark(QPainter& painter, QPointF centre, Fold fold, const QColor& colour) {
    const QPolygonF open{{QPointF(-3.5, -1.75), QPointF(0, 1.75), QPointF(3.5, -1.75)}};
    const QPolygonF closed{{QPointF(-1.75, -3.5), QPointF(1.75, 0), QPointF(-1.75, 3.5)}};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 1.4));
    painter.drawPolyline((fold == Fold::Open ? open : closed).translated(centre));
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace

int indentOf(const GraphRow& row, int nameWidth) {
    constexpr std::uint32_t step = 9;
    return 2 + static_cast<int>(std::min(row.depth * step, static_cast<std::uint32_t>(nameWidth / 3)));
}

void paintHatch(QPainter& painter, const QRect& rect, const QColor& colour) {
    painter.fillRect(rect, withAlpha(colour, colour.alpha() / 5));
    if (painter.paintEngine()->type() != QPaintEngine::SVG)
        painter.fillRect(rect, QBrush(colour, Qt::BDiagPattern));
}

void paintPending(QPainter& painter, const TraceModel& model, const TimeScale& scale, int height, const Theme& theme) {
    if (!model.isReading())
        return;
    const auto& read = model.status().read;
    const QRect rect = scale.rect({read ? read->end : scale.range.begin, Timestamp::max()}, 0, height);
    painter.fillRect(rect, theme.panel);
    painter.fillRect(rect, QBrush(theme.border, Qt::FDiagPattern));
    const QString text = "Reading…";
    const QRect plate = painter.fontMetrics().boundingRect(rect, Qt::AlignCenter, text).adjusted(-8, -3, 8, 3);
    if (rect.contains(plate)) {
        painter.fillRect(plate, theme.panel);
        painter.setPen(theme.dimText);
        painter.drawText(plate, Qt::AlignCenter, text);
    }
}

void GraphPainter::paintNames() const {
    const int width = geometry.scale.left;
    painter.fillRect(0, 0, width, geometry.height, theme.background);
    const RowList& list = provider.list();
    for (const std::size_t index : geometry.visibleRows())
        paintName(list.rows[index], {0, geometry.top(index), width, geometry.rowHeight}, index < list.pinned);
    painter.fillRect(width - 1, 0, 1, geometry.height, theme.border);
    if (geometry.fixedRows > 0)
        painter.fillRect(0, geometry.fixedHeight() - 1, width, 1, theme.dimText);
}

void GraphPainter::paintName(const GraphRow& row, const QRect& rect, bool isPinned) const {
    painter.fillRect(rect, row.isHeading ? theme.panel : row.key == current ? theme.currentRow : theme.background);
    const RowLabel label = provider.label(row);
    int x = indentOf(row, rect.width());
    if (row.fold != Fold::None)
        paintFoldMark(painter, QPointF(x + foldMarkWidth / 2.0, rect.top() + rect.height() / 2.0), row.fold,
                      theme.dimText);
    else if (isPinned && model.rowOptions().isPinned(row.key))
        icon("pin").paint(&painter, x, rect.center().y() - 5, 12, 12);
    x += foldMarkWidth;
    if (label.identity) {
        painter.fillRect(x, rect.top() + 4, 4, rect.height() - 8, theme.identityColour(*label.identity));
        x += 8;
    }

    const QFontMetrics metrics = painter.fontMetrics();
    QRect room(x, rect.top(), rect.width() - x - 6, rect.height());
    painter.setPen(theme.dimText);
    painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, label.detail);
    room.setRight(room.right() - metrics.horizontalAdvance(label.detail) - 6);
    const QString folded = row.fold == Fold::Closed ? "  +" + countText(row.descendants) : QString();
    const QString title =
        metrics.elidedText(label.title, Qt::ElideMiddle, room.width() - metrics.horizontalAdvance(folded));
    painter.drawText(room.adjusted(metrics.horizontalAdvance(title), 0, 0, 0), Qt::AlignVCenter, folded);
    painter.setPen(row.key.kind == RowKind::UserCalls ? theme.dimText : theme.text);
    painter.drawText(room, Qt::AlignVCenter, title);
}

void GraphPainter::paintPlot(const Ticks& ticks) const {
    const TimeScale& scale = geometry.scale;
    const QRect plot(scale.left, 0, scale.width, geometry.height);
    std::vector<std::size_t> scrolling = geometry.visibleRows();
    const std::vector<std::size_t> fixed(scrolling.end() - static_cast<std::ptrdiff_t>(geometry.fixedRows),
                                         scrolling.end());
    scrolling.resize(scrolling.size() - fixed.size());

    painter.save();
    painter.setClipRect(plot, Qt::IntersectClip);
    paintRows(scrolling, plot, ticks);
    if (!fixed.empty()) {
        paintRows(fixed, {scale.left, 0, scale.width, geometry.fixedHeight()}, ticks);
        painter.fillRect(scale.left, geometry.fixedHeight() - 1, scale.width, 1, theme.dimText);
    }
    paintPending(painter, model, scale, geometry.height, theme);
    provider.paintOverlay(painter, geometry, theme);
    paintMarks();
    painter.restore();
}

void GraphPainter::paintRows(const std::vector<std::size_t>& rows, const QRect& area, const Ticks& ticks) const {
    const std::vector<GraphRow>& all = provider.list().rows;
    painter.fillRect(area, theme.background);
    for (const std::size_t index : rows) {
        if (all[index].isHeading || all[index].key == current)
            painter.fillRect(area.left(), geometry.top(index), area.width(), geometry.rowHeight,
                             all[index].isHeading ? theme.panel : theme.currentRow);
    }
    for (const Timestamp tick : ticks.times)
        painter.fillRect(geometry.scale.x(tick), area.top(), 1, area.height(), theme.grid);

    const QFont font = painter.font();
    painter.setFont(labels.font());
    for (const std::size_t index : rows) {
        const GraphRow& row = all[index];
        if (row.isHeading)
            continue;
        const int top = geometry.top(index);
        const auto picture = pictures.rows.find(row.key);
        if (picture != pictures.rows.end())
            paintBars(picture->second, top);
        paintGaps(row, top);
        if (picture != pictures.rows.end())
            paintLabels(picture->second, top);
        if (row.key == model.currentRow())
            paintCurrentSlice(top);
        marks.paint(painter, row.key, geometry.scale, top, geometry.rowHeight, theme);
    }
    painter.setFont(font);
}

void GraphPainter::paintBars(const RowPictures::Row& row, int top) const {
    const TimeScale& scale = geometry.scale;
    const TimeRange shared{std::max(pictures.range.begin, scale.range.begin),
                           std::min(pictures.range.end, scale.range.end)};
    if (row.bars.isNull() || shared.end <= shared.begin)
        return;
    // Until the next answer comes, this stretches the last one to the present range.
    const auto part = [&shared](const TimeScale& along, int y, int height) {
        return QRectF(QPointF(along.exactX(shared.begin), y), QPointF(along.exactX(shared.end), y + height));
    };
    const QRectF target = part(scale, top + barMargin, geometry.rowHeight - 2 * barMargin);
    if (painter.paintEngine()->type() == QPaintEngine::SVG)
        paintAsShapes(painter, row.bars, target);
    else if (pictures.range == scale.range && row.bars.size() == target.size().toSize())
        painter.drawImage(scale.left, top + barMargin, row.bars);
    else
        painter.drawImage(target, row.bars, part({pictures.range, 0, row.bars.width()}, 0, row.bars.height()));
}

void GraphPainter::paintLabels(const RowPictures::Row& row, int top) const {
    constexpr int padding = 3;
    constexpr int narrowest = 22;
    for (const Slice& slice : row.slices) {
        const QRect rect = geometry.scale.rect(slice.range, top, geometry.rowHeight);
        if (slice.label.empty() || rect.width() < narrowest || slice.state == RowState::Idle)
            continue;
        const double height = theme.look(slice.state).height;
        const QStaticText* text = labels.fit(slice.label, rect.width() - 2 * padding, height == 1);
        if (!text)
            continue;

        const bool isOnBar = height == 1 && slice.state != RowState::Level;
        painter.setPen(isOnBar        ? inkOn(theme.fill(slice.state, slice.value))
                       : height < 0.2 ? theme.dimText
                                      : theme.text);
        painter.drawStaticText(rect.left() + padding,
                               top + (geometry.rowHeight - labels.height()) / 2 - (isOnBar ? 0 : 2), *text);
    }
}

void GraphPainter::paintGaps(const GraphRow& row, int top) const {
    const CpuId cpu = provider.cpuOf(row.key);
    const bool isExact = cpu != CpuId::None;
    for (const Gap& gap : isExact ? pictures.gaps : pictures.mergedGaps) {
        if (gap.cpu != cpu && gap.cpu != CpuId::None)
            continue;
        const QRect rect = geometry.scale.rect(gap.range, top, geometry.rowHeight);
        const QColor colour = theme.look(gap.state).colour;
        if (isExact)
            paintHatch(painter, rect, withAlpha(colour, 200));
        else
            painter.fillRect(rect, withAlpha(colour, gap.state == RowState::Lost ? 24 : 16));
        // A CPU's own row has the edge; rows that depend on all CPUs share one at the top.
        if (row.key.kind == RowKind::Cpu)
            painter.fillRect(rect.left(), top, rect.width(), 1, colour);
        else if (threadOf(row.key) != ThreadId::None && top <= 0)
            painter.fillRect(rect.left(), 0, rect.width(), 3, colour);
    }
}

void GraphPainter::paintCurrentSlice(int top) const {
    const auto& inspection = model.inspection();
    if (!inspection || !inspection->slice || inspection->slice->state == RowState::Absent || !model.isInspected())
        return;
    const QRect rect = geometry.scale.rect(inspection->slice->range, top, geometry.rowHeight);
    if (rect.width() < 3)
        return;
    painter.setPen(theme.text);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rect.adjusted(0, 1, -1, -2));
}

void GraphPainter::paintMarks() const {
    const TimeScale& scale = geometry.scale;
    const auto line = [&](Timestamp time, const QColor& colour) {
        painter.fillRect(scale.rect({time, time}, 0, geometry.height), colour);
    };
    for (const Bookmark& bookmark : model.work().bookmarks()) {
        line(bookmark.range.begin, withAlpha(theme.bookmark, 170));
        if (bookmark.range.end != bookmark.range.begin)
            line(bookmark.range.end, withAlpha(theme.bookmark, 170));
    }
    if (const auto& selection = model.selection()) {
        painter.fillRect(scale.rect(*selection, 0, geometry.height), withAlpha(theme.accent, 36));
        line(selection->begin, theme.accent);
        line(selection->end, theme.accent);
    }
    if (model.cursor())
        line(model.cursor()->time, theme.text);
}

} // namespace weft
