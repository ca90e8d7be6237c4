#pragma once

#include "views/model/trace_model.hpp"
#include "views/time_graph/row_provider.hpp"

namespace weft {

/// The lines between the control flow's rows: wake-ups of and by the current thread, CPUs passing from thread to
/// thread, and the model's path.
class FlowArrows {
public:
    FlowArrows(TraceModel& model, RowProvider& rows);

    void viewChanged(const TimeScale& scale);
    void paint(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const;

private:
    Ticket ask();
    std::optional<QPoint> pointOf(ThreadId thread, Timestamp time, const GraphGeometry& geometry) const;
    void paintWakeup(QPainter& painter, const Wakeup& wakeup, const GraphGeometry& geometry,
                     const QColor& colour) const;
    void paintPath(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const;

    TraceModel& model_;
    RowProvider& rows_;
    int width_ = 1;
    Arrows arrows_;
    Refresher request_;
};

} // namespace weft
