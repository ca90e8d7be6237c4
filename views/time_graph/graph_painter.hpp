#pragma once

#include "views/time_graph/label_cache.hpp"
#include "views/time_graph/row_marks.hpp"
#include "views/time_graph/row_pictures.hpp"
#include "views/time_graph/row_provider.hpp"

namespace weft {

/// The room above and below a row's bars.
constexpr int barMargin = 2;

/// Draws one frame of a TimeGraph.
struct GraphPainter {
    QPainter& painter;
    const TraceModel& model;
    const RowProvider& provider;
    const RowPictures& pictures;
    const RowMarks& marks;
    LabelCache& labels;
    GraphGeometry geometry;
    Theme theme;
    std::optional<RowKey> current;

    void paintNames() const;
    void paintPlot(const Ticks& ticks) const;

private:
    void paintName(const GraphRow& row, const QRect& rect, bool isPinned) const;
    void paintRows(const std::vector<std::size_t>& rows, const QRect& area, const Ticks& ticks) const;
    void paintBars(const RowPictures::Row& row, int top) const;
    void paintLabels(const RowPictures::Row& row, int top) const;
    void paintGaps(const GraphRow& row, int top) const;
    void paintCurrentSlice(int top) const;
    void paintMarks() const;
};

/// Where a row's fold mark lies in the column of names.
int indentOf(const GraphRow& row, int nameWidth);
constexpr int foldMarkWidth = 14;

/// Stripes that leave what is under them readable.
void paintHatch(QPainter& painter, const QRect& rect, const QColor& colour);

/// Marks the time that has not been read yet.
void paintPending(QPainter& painter, const TraceModel& model, const TimeScale& scale, int height, const Theme& theme);

} // namespace weft
