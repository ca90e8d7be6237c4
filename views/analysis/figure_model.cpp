#include "views/analysis/figure_model.hpp"

#include "views/common/text.hpp"
#include "views/common/theme.hpp"

#include <numeric>

namespace weft {

namespace {

QVariant alignmentOf(const FigureColumn& column) {
    return QVariant::fromValue(Qt::AlignVCenter | (column.unit == Unit::Text ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

void FigureModel::setTable(std::shared_ptr<const FigureTable> table, const std::string& sortKey, Qt::SortOrder order) {
    beginResetModel();
    table_ = std::move(table);
    sortKey_ = sortKey;
    order_ = order;
    arrange();
    endResetModel();
}

void FigureModel::setFindText(const QString& text) {
    beginResetModel();
    find_ = text.trimmed();
    arrange();
    endResetModel();
}

bool FigureModel::isFound(std::uint32_t row) const {
    return find_.isEmpty() ||
           std::any_of(table_->columns.begin(), table_->columns.end(), [&](const FigureColumn& column) {
               if (column.isText())
                   return column.key != "host" &&
                          QString::fromStdString(column.texts[row]).contains(find_, Qt::CaseInsensitive);
               return column.unit == Unit::Id && QString::number(column.numbers[row]) == find_;
           });
}

void FigureModel::arrange() {
    std::vector<std::uint32_t> rows(table_->size());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, [this](std::uint32_t row) { return !isFound(row); });
    if (const FigureColumn* column = table_->find(sortKey_))
        std::stable_sort(rows.begin(), rows.end(), [&](std::uint32_t row, std::uint32_t other) {
            return order_ == Qt::AscendingOrder ? column->isLess(row, other) : column->isLess(other, row);
        });
    roots_.clear();
    children_.assign(isTree() ? table_->size() : 0, {});
    places_.assign(table_->size(), -1);
    for (const std::uint32_t row : rows) {
        const bool isRoot = !isTree() || table_->parents[row] == FigureTable::noParent;
        std::vector<std::uint32_t>& siblings = isRoot ? roots_ : children_[table_->parents[row]];
        places_[row] = static_cast<int>(siblings.size());
        siblings.push_back(row);
    }
}

std::vector<std::uint32_t> FigureModel::rows() const {
    if (!isTree())
        return roots_;
    std::vector<std::uint32_t> all;
    for (std::vector<std::uint32_t> pending(roots_.rbegin(), roots_.rend()); !pending.empty();) {
        all.push_back(pending.back());
        pending.pop_back();
        pending.insert(pending.end(), children_[all.back()].rbegin(), children_[all.back()].rend());
    }
    return all;
}

QModelIndex FigureModel::indexOf(std::uint32_t row) const {
    return row < places_.size() && places_[row] >= 0 ? createIndex(places_[row], 0, quintptr{row}) : QModelIndex();
}

const std::vector<std::uint32_t>& FigureModel::childrenOf(const QModelIndex& parent) const {
    static const std::vector<std::uint32_t> none;
    if (!parent.isValid())
        return roots_;
    return isTree() && parent.column() == 0 ? children_[parent.internalId()] : none;
}

QModelIndex FigureModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, quintptr{childrenOf(parent)[row]}) : QModelIndex();
}

QModelIndex FigureModel::parent(const QModelIndex& child) const {
    return isTree() && child.isValid() ? indexOf(table_->parents[child.internalId()]) : QModelIndex();
}

int FigureModel::rowCount(const QModelIndex& parent) const {
    return static_cast<int>(childrenOf(parent).size());
}

int FigureModel::columnCount(const QModelIndex&) const {
    return static_cast<int>(table_->columns.size());
}

QVariant FigureModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const FigureColumn& column = table_->columns[index.column()];
    const std::size_t row = index.internalId();
    const bool isKnown = column.isKnown(row);
    switch (role) {
    case Qt::DisplayRole:
        if (isKnown && column.unit == Unit::Time && timeText)
            return timeText(timestampFromNs(column.numbers[row]));
        return isKnown ? QString::fromStdString(column.display(row)) : "unknown";
    case Qt::ToolTipRole:
        if (isKnown && (column.unit == Unit::Length || column.unit == Unit::Bytes))
            return countText(column.numbers[row]) + (column.unit == Unit::Length ? " ns" : " bytes");
        return plainTooltip(isKnown ? data(index).toString() : "The trace does not tell.");
    case Qt::ForegroundRole:
        if (!isKnown || (column.unit != Unit::Id && !column.isText() && column.numbers[row] == 0))
            return Theme(QPalette()).dimText;
        return column.key == "why" ? QPalette().link().color() : QVariant();
    case Qt::TextAlignmentRole: return alignmentOf(column);
    default: return {};
    }
}

QVariant FigureModel::headerData(int section, Qt::Orientation, int role) const {
    if (section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(table_->columns[section]);
    return role == Qt::DisplayRole ? displayText(table_->columns[section].title) : QVariant();
}

} // namespace weft
