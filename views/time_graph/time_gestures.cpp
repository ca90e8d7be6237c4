#include "views/time_graph/time_gestures.hpp"

#include "views/model/trace_model.hpp"

#include <QMouseEvent>
#include <QWidget>

#include <cmath>

namespace weft {

namespace {

TimeRange between(Timestamp a, Timestamp b) {
    return {std::min(a, b), std::max(a, b)};
}

} // namespace

TimeGestures::TimeGestures(TraceModel& model, QWidget& widget, QWidget& surface, std::function<void(QPoint)> click)
    : QObject(&widget), model_(model), widget_(widget), surface_(surface), click_(std::move(click)) {
    surface.setMouseTracking(true);
    surface.installEventFilter(this);
}

bool TimeGestures::eventFilter(QObject*, QEvent* event) {
    switch (event->type()) {
    case QEvent::MouseButtonPress: return press(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseMove: return move(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseButtonRelease: return release(*static_cast<QMouseEvent*>(event));
    case QEvent::Wheel: return wheel(*static_cast<QWheelEvent*>(event));
    case QEvent::Leave: model_.setPointer({}); return false;
    default: return false;
    }
}

bool TimeGestures::isOnNameEdge(int x) const {
    const int edge = model_.axis().nameWidth;
    return x >= edge - 4 && x < edge;
}

void TimeGestures::trackPointer(double x) {
    const TimeScale scale = TimeScale::of(model_, widget_);
    model_.setPointer(x >= scale.left ? std::optional(std::min(1.0, (x - scale.left) / scale.width)) : std::nullopt);
}

bool TimeGestures::press(const QMouseEvent& event) {
    if (event.button() == Qt::BackButton || event.button() == Qt::ForwardButton) {
        event.button() == Qt::BackButton ? model_.goBack() : model_.goForward();
        return true;
    }
    pressedAt_ = event.position().toPoint();
    pressedScale_ = TimeScale::of(model_, widget_);
    moved_ = false;
    const bool isLeft = event.button() == Qt::LeftButton;
    if (isLeft && isOnNameEdge(pressedAt_.x()))
        drag_ = Drag::NameWidth;
    else if (pressedAt_.x() < pressedScale_.left || !model_.hasEvents())
        drag_ = Drag::None;
    else if (event.button() == Qt::MiddleButton || (isLeft && event.modifiers().testFlag(Qt::ShiftModifier)))
        drag_ = Drag::Pan;
    else
        drag_ = isLeft ? Drag::Select : Drag::None;
    return drag_ != Drag::None;
}

bool TimeGestures::move(const QMouseEvent& event) {
    constexpr int slack = 4;
    constexpr int narrowestNames = 120;
    const int x = event.position().toPoint().x();
    trackPointer(x);
    if (drag_ == Drag::None) {
        surface_.setCursor(isOnNameEdge(x) ? Qt::SplitHCursor : Qt::ArrowCursor);
        return false;
    }
    moved_ = moved_ || std::abs(x - pressedAt_.x()) >= slack;
    if (!moved_)
        return true;
    if (drag_ == Drag::NameWidth) {
        model_.changeAxis(
            [&](AxisOptions& axis) { axis.nameWidth = std::max(narrowestNames, std::min(x, widget_.width() / 2)); });
    } else if (drag_ == Drag::Select) {
        model_.setSelection(between(pressedScale_.timeAt(pressedAt_.x()), TimeScale::of(model_, widget_).timeAt(x)));
    } else {
        surface_.setCursor(Qt::ClosedHandCursor);
        const TimeRange from = pressedScale_.range;
        const Duration shift(
            std::llround(static_cast<double>(from.length().count()) * (pressedAt_.x() - x) / pressedScale_.width));
        model_.setVisibleRange({from.begin + shift, from.end + shift});
    }
    return true;
}

bool TimeGestures::release(const QMouseEvent& event) {
    const Drag drag = std::exchange(drag_, Drag::None);
    surface_.unsetCursor();
    if (drag == Drag::Select && !moved_) {
        model_.setSelection({});
        click_(pressedAt_);
    } else if (drag == Drag::Pan && !moved_ && event.button() == Qt::LeftButton && model_.cursor()) {
        model_.setSelection(between(model_.cursor()->time, pressedScale_.timeAt(pressedAt_.x())));
    }
    return drag != Drag::None;
}

bool TimeGestures::wheel(const QWheelEvent& event) {
    const QPointF notches = QPointF(event.angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    const bool isSideways = std::abs(notches.x()) > std::abs(notches.y());
    trackPointer(event.position().x());
    if (event.modifiers().testFlag(Qt::ControlModifier))
        model_.zoom(std::pow(0.7, notches.y()));
    else if (isSideways || event.modifiers().testFlag(Qt::ShiftModifier))
        model_.pan(-0.1 * (isSideways ? notches.x() : notches.y()));
    else
        return false;
    return true;
}

} // namespace weft
