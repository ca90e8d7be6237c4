#pragma once

#include "views/model/trace_model.hpp"
#include "views/time_graph/label_cache.hpp"
#include "views/time_graph/row_marks.hpp"
#include "views/time_graph/row_pictures.hpp"
#include "views/time_graph/row_provider.hpp"

#include <QAbstractScrollArea>

class QLabel;

namespace weft {

/// Named rows of states along the shared time axis. It only ever asks for the rows in sight.
class TimeGraph : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimeGraph(TraceModel& model, std::unique_ptr<RowProvider> provider);

    const RowProvider& provider() const { return *provider_; }
    GraphGeometry rowGeometry() const;
    const StateSet& statesInView() const { return pictures_.states; }
    const RowPictures& pictures() const { return pictures_; }
    /// Makes the row `rows` further down the current one.
    void stepRow(int rows);
    /// Swaps the current row with its neighbour above (-1) or below (1).
    void moveCurrentRow(int direction);
    void toggleCurrentFold();
    void paint(QPainter& painter, const QRect& area);

Q_SIGNALS:
    void pictureChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    Ticket askPicture();
    std::vector<RowKey> rowsInSight() const;
    void refresh();
    void takeRows();
    void updateScrollBar();
    void updatePlot();
    /// Unless a picture is about to come.
    void updateOverlay();
    void explainEmptiness();
    void revealCurrentRow();
    std::optional<std::size_t> currentIndex() const;
    void selectRow(std::size_t index, std::optional<Timestamp> time);
    void click(QPoint position);
    void toggleFold(std::size_t index);
    void moveRow(std::size_t from, std::size_t to);
    void showTooltip(QPoint position);

    TraceModel& model_;
    std::unique_ptr<RowProvider> provider_;
    RowPictures pictures_;
    RowMarks marks_;
    LabelCache labels_;
    QLabel* explanation_;
    /// Gives an answer a moment to come, so that a step of a zoom is painted once and not twice.
    QTimer stretchTimer_;
    /// A pinned row is listed twice; this tells which of the two was chosen.
    std::size_t chosenIndex_ = 0;
    /// The current row has yet to be scrolled to.
    bool revealing_ = false;
    std::optional<std::size_t> draggedRow_;
    std::optional<std::size_t> dropRow_;
    Refresher pictureRequest_;
    Request tooltipRequest_;
};

} // namespace weft
