#pragma once

#include "views/time_graph/time_scale.hpp"

#include <QObject>
#include <QPoint>

#include <functional>
#include <optional>

class QMouseEvent;
class QWheelEvent;

namespace weft {

/// What the mouse does on the time axis, in any widget that shows it: zooming, panning, selecting, and moving the edge
/// of the names.
class TimeGestures : public QObject {
public:
    /// Watches `surface`, in which the axis of `widget` is drawn. `click` gets a press that was not dragged.
    TimeGestures(TraceModel& model, QWidget& widget, QWidget& surface, std::function<void(QPoint)> click);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Select, Pan, NameWidth };

    bool press(const QMouseEvent& event);
    bool move(const QMouseEvent& event);
    bool release(const QMouseEvent& event);
    bool wheel(const QWheelEvent& event);
    void trackPointer(double x);
    bool isOnNameEdge(int x) const;

    TraceModel& model_;
    QWidget& widget_;
    QWidget& surface_;
    std::function<void(QPoint)> click_;
    Drag drag_ = Drag::None;
    bool moved_ = false;
    QPoint pressedAt_;
    TimeScale pressedScale_;
};

} // namespace weft
