#pragma once

#include "views/time_graph/row_pictures.hpp"

#include <QWidget>

namespace weft {

/// Explains the states that are in sight, on one line. Its tooltip has those for which there is no room.
class Legend : public QWidget {
    Q_OBJECT

public:
    Legend();

    void setStates(const StateSet& states);
    QSize sizeHint() const override;
    void paint(QPainter& painter) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::vector<RowState> states_;
};

} // namespace weft
