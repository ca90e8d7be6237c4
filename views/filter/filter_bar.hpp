#pragma once

#include <QWidget>

class QLabel;
class QMenu;

namespace weft {

class FilterEdit;
class TraceModel;

/// The filter, its history and the saved ones, and beside it the number of matches or what is wrong with it.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(TraceModel& model);

    void edit();
    void askToSave();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fillMenu(QMenu& menu);
    void showOutcome();

    TraceModel& model_;
    FilterEdit* edit_;
    QLabel* outcome_;
};

} // namespace weft
