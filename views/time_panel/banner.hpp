#pragma once

#include <QLabel>

namespace weft {

class RowProvider;
class TraceModel;

/// Tells above the timeline what it cannot show: damaged files, results that failed, and unrecorded states.
class Banner : public QLabel {
    Q_OBJECT

public:
    Banner(TraceModel& model, const RowProvider& threads);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    TraceModel& model_;
    const RowProvider& threads_;
};

} // namespace weft
