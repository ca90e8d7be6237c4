#pragma once

#include "core/queries/log_marks.hpp"
#include "views/common/theme.hpp"
#include "views/model/trace_model.hpp"
#include "views/time_graph/time_scale.hpp"

#include <map>

class QPainter;

namespace weft {

/// Single events on a graph's rows: the filter's matches, and the lines that programs logged.
class RowMarks {
public:
    /// `inSight` tells what to ask for; `changed` is called with each answer.
    RowMarks(TraceModel& model, QObject& owner, std::function<MarkQuery()> inSight, std::function<void()> changed);

    void refresh();
    void paint(QPainter& painter, RowKey row, const TimeScale& scale, int top, int height, const Theme& theme) const;
    /// The log line whose mark is at this pixel, or null.
    const LogMark* logAt(RowKey row, int x, const TimeScale& scale) const;

private:
    Ticket askMatches();
    Ticket askLogs();

    TraceModel& model_;
    std::function<MarkQuery()> inSight_;
    std::function<void()> changed_;
    std::map<RowKey, std::vector<TimeRange>> matches_;
    std::map<RowKey, std::vector<LogMark>> logs_;
    Refresher matchRequest_;
    Refresher logRequest_;
};

} // namespace weft
