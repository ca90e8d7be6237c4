#pragma once

#include "core/analysis/figure_table.hpp"

#include <QAbstractItemModel>

#include <memory>

namespace weft {

/// Shows a FigureTable, sorted and narrowed down by a text. An index's internal id is its row in the table.
class FigureModel : public QAbstractItemModel {
public:
    using QAbstractItemModel::QAbstractItemModel;
    using QObject::parent;

    /// Never null.
    const std::shared_ptr<const FigureTable>& table() const { return table_; }
    /// `sortKey` names a column; with none, the rows keep their order.
    void setTable(std::shared_ptr<const FigureTable> table, const std::string& sortKey, Qt::SortOrder order);
    /// Keeps the rows that hold this in a text or an id. A tree then becomes a list.
    void setFindText(const QString& text);
    /// How a point in time reads.
    std::function<QString(Timestamp)> timeText;

    /// All that are shown or folded away, from the top down.
    std::vector<std::uint32_t> rows() const;
    QModelIndex indexOf(std::uint32_t row) const;
    bool isTree() const { return !table_->parents.empty() && find_.isEmpty(); }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange();
    bool isFound(std::uint32_t row) const;
    const std::vector<std::uint32_t>& childrenOf(const QModelIndex& parent) const;

    std::shared_ptr<const FigureTable> table_ = std::make_shared<FigureTable>();
    std::string sortKey_;
    Qt::SortOrder order_ = Qt::DescendingOrder;
    QString find_;
    std::vector<std::uint32_t> roots_;
    // By row. A list has no children, and a row that is not shown has the place -1.
    std::vector<std::vector<std::uint32_t>> children_;
    std::vector<int> places_;
};

} // namespace weft
