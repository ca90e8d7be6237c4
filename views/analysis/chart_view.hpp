#pragma once

#include "core/base/time.hpp"

#include <QChartView>

#include <functional>
#include <optional>

class QRubberBand;

namespace weft {

struct Theme;

/// What a ChartView shows. The functions in charts.hpp make these.
struct ChartContent {
    /// Fills an empty chart. It is called again when the palette or the room changes.
    std::function<void(QChart&, const Theme&, QSize room)> build;
    /// What lies at a point of the plot, given as shares of its width and height from the bottom left; -1 for nothing.
    std::function<int(QPointF, QSizeF plot)> itemAt;
    /// Plain text about an item.
    std::function<QString(int)> describe;
    /// What its horizontal axis spans, if that is time.
    std::optional<TimeRange> range;
    /// Shown where there is nothing to build.
    QString message;
};

/// A chart in the views' colours, whose items can be clicked and whose time axis can be dragged over.
class ChartView : public QChartView {
    Q_OBJECT

public:
    ChartView();

    void setContent(ChartContent content);

Q_SIGNALS:
    void itemClicked(int item);
    void rangeDragged(weft::TimeRange range);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    void rebuild();
    QPointF shareAt(QPoint position) const;
    int itemAt(QPoint position) const;

    ChartContent content_;
    QSize builtFor_;
    std::optional<QPoint> pressed_;
    QRubberBand* band_;
};

} // namespace weft
