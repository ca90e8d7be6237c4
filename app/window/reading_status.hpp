#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

namespace weft {

class TraceModel;

/// The status bar's part for one tab: progress while it is read, then its size, losses and problems.
class ReadingStatus : public QWidget {
    Q_OBJECT

public:
    explicit ReadingStatus(TraceModel& model);

private:
    void refresh();
    void changeEvent(QEvent* event) override;

    TraceModel& model_;
    QLabel* text_;
    QProgressBar* progress_;
    QToolButton* stop_;
};

} // namespace weft
