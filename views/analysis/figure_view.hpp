#pragma once

#include "views/analysis/figure_model.hpp"

#include <QTreeView>

#include <map>

class QLabel;
class QMenu;

namespace weft {

class TraceModel;

/// A table of figures that sorts and copies. Rows are told by their number in the FigureTable.
class FigureView : public QTreeView {
    Q_OBJECT

public:
    explicit FigureView(TraceModel& model);

    const FigureTable& table() const { return *figures_->table(); }
    /// A table of the same name as the last keeps its sorting, its scroll position and its current row.
    /// `whyEmpty` is rich text, shown if there are no rows.
    void setTable(std::shared_ptr<const FigureTable> table, const QString& whyEmpty);
    void setFindText(const QString& text) { figures_->setFindText(text); }
    /// From the top down.
    std::vector<std::uint32_t> rows() const { return figures_->rows(); }
    /// Null if the rows are in the table's own order.
    const FigureColumn* sortColumn() const;
    void selectRow(std::uint32_t row);

Q_SIGNALS:
    /// By a click or a key.
    void rowChosen(std::uint32_t row);
    /// By a double click or Enter.
    void rowActivated(std::uint32_t row);
    /// Asks for the row's own items.
    void menuRequested(QMenu* menu, std::uint32_t row);
    void sorted();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Sorting {
        std::string key;
        Qt::SortOrder order = Qt::DescendingOrder;
    };

    void sortBy(int column);
    void present(std::shared_ptr<const FigureTable> table);
    void copy() const;

    FigureModel* figures_;
    QLabel* explanation_;
    /// By the table's name.
    std::map<std::string, Sorting> sortings_;
};

} // namespace weft
