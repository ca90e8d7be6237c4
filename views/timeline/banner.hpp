#pragma once

#include <QLabel>

namespace weft {

class RowProvider;
class TraceModel;

/// Tells above the timeline what it cannot show: the damaged files, and states that were not recorded.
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
