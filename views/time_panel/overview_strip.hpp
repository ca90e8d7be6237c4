#pragma once

#include "views/model/trace_model.hpp"
#include "views/time_graph/row_pictures.hpp"
#include "views/time_graph/time_scale.hpp"

#include <QWidget>

namespace weft {

/// The whole trace: the load of its CPUs, its losses, and the visible part, which can be dragged.
class OverviewStrip : public QWidget {
    Q_OBJECT

public:
    explicit OverviewStrip(TraceModel& model);

    QSize sizeHint() const override;
    TimeScale scale() const;
    /// What stands in place of the load. Empty if that is known.
    QString whyNoLoad() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Grip : std::uint8_t { Outside, Inside, Begin, End };

    Ticket ask();
    Ticket askMatches();
    void takePicture(TimelinePicture picture);
    QRect window() const;
    Grip gripAt(int x) const;

    TraceModel& model_;
    QImage load_;
    RowPictures gaps_;
    std::vector<TimeRange> matches_;
    std::optional<Grip> grip_;
    int pressedX_ = 0;
    bool moved_ = false;
    TimeRange pressedRange_;
    Refresher request_;
    Refresher matchRequest_;
};

} // namespace weft
