#pragma once

#include "views/common/theme.hpp"
#include "views/model/trace_model.hpp"
#include "views/time_graph/time_scale.hpp"

#include <QWidget>

namespace weft {

/// One base time, short offsets from it, and above them the cursor, the selection and the bookmarks.
class TimeRuler : public QWidget {
    Q_OBJECT

public:
    explicit TimeRuler(TraceModel& model);

    QSize sizeHint() const override;
    /// The time that the labels count from.
    QString baseText() const;
    void paint(QPainter& painter) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    int laneHeight() const { return fontMetrics().height() + 2; }
    void click(QPoint position);
    QRect flagOf(const Bookmark& bookmark) const;
    const Bookmark* bookmarkAt(QPoint position) const;
    void paintBookmarks(QPainter& painter, const Theme& theme) const;
    void paintTicks(QPainter& painter, const TimeScale& scale, const Theme& theme) const;
    void paintSelection(QPainter& painter, const TimeScale& scale, const Theme& theme) const;

    TraceModel& model_;
};

} // namespace weft
