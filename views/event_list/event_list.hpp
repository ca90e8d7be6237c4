#pragma once

#include "views/event_list/event_columns.hpp"

#include <QAbstractScrollArea>

class QHeaderView;
class QMenu;
class QStandardItemModel;

namespace weft {

struct Theme;

/// Every event, or every one that matches the filter. It holds the rows in sight and nothing for the others; Qt's item
/// views would spend memory on each and stop at 2^31.
class EventList : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit EventList(TraceModel& model);

    std::uint64_t rowCount() const;
    std::uint64_t topRow() const { return top_; }
    std::optional<std::uint64_t> currentRow() const { return current_; }
    /// Null unless the row is in sight and has been fetched.
    const EventRecord* eventAt(std::uint64_t row) const;
    QRect cellRect(std::uint64_t row, std::size_t column) const;
    QString cellText(std::uint64_t row, std::size_t column) const;
    const std::vector<EventColumn>& columns() const { return columns_; }

protected:
    void focusInEvent(QFocusEvent*) override { viewport()->update(); }
    void focusOutEvent(QFocusEvent*) override { viewport()->update(); }
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    // Scrolling and selecting: event_list.cpp.
    int rowHeight() const { return fontMetrics().height() + 3; }
    std::uint64_t rowsInSight() const;
    std::uint64_t lastTop() const;
    std::optional<std::uint64_t> rowAt(int y) const;
    void scrollTo(std::uint64_t top);
    void scrollBy(std::int64_t rows);
    void reveal(std::uint64_t row, bool centre);
    void useScrollBar(int action);
    void updateScrollBars();
    void choose(std::uint64_t row, bool extend);
    void announceChoice();
    bool isSelected(std::uint64_t row) const;
    Ticket askRows();
    Ticket askCursorRow();
    void takeNewRows();
    void startOver();
    /// The last row at or before a place.
    Ticket findRow(std::variant<Position, Timestamp> place, const std::function<void(std::uint64_t)>& take);
    Ticket fetch(std::uint64_t first, std::uint32_t count, Receiver<std::vector<EventRecord>> receive);

    // Painting: event_list_painting.cpp.
    void paintRow(QPainter& painter, std::uint64_t row, const Theme& theme) const;
    void paintFields(QPainter& painter, const EventRecord& event, QRect room, const QColor& dim) const;

    // Columns, menus and the clipboard: event_list_menus.cpp.
    void setColumns(std::vector<EventColumn> columns);
    void toggleColumn(const EventColumn& column);
    void fitTimeColumn();
    void fillColumnMenu(QMenu& menu);
    void fillEventMenu(QMenu& menu, const EventRecord& event);
    void copySelection();

    TraceModel& model_;
    std::vector<EventColumn> columns_;
    QStandardItemModel* titles_;
    QHeaderView* header_;
    std::uint64_t top_ = 0;
    /// The top row of the picture, which stays until the rows for `top_` have come.
    std::uint64_t paintedTop_ = 0;
    std::optional<std::uint64_t> current_;
    /// The other end of the selected rows.
    std::uint64_t anchor_ = 0;
    /// The user chose `current_`, and the model has yet to hear of it.
    bool choiceIsNew_ = false;
    int wheelRest_ = 0;
    std::uint64_t firstFetched_ = 0;
    std::vector<EventRecord> fetched_;
    Refresher rowsRequest_;
    Refresher cursorRequest_;
    Request copyRequest_;
};

} // namespace weft
