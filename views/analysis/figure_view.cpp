#include "views/analysis/figure_view.hpp"

#include "views/common/dialogs.hpp"
#include "views/model/trace_model.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QScrollBar>

namespace weft {

namespace {

std::uint32_t rowOf(const QModelIndex& index) {
    return static_cast<std::uint32_t>(index.internalId());
}

/// The row of `next` that is about the same thing as `row` of `last`.
std::optional<std::uint32_t> sameRow(const FigureTable& last, std::uint32_t row, const FigureTable& next) {
    const FigureColumn& was = last.columns.front();
    for (std::uint32_t other = 0; other < next.size(); ++other) {
        const FigureColumn& is = next.columns.front();
        if (next.subjects[other].thread == last.subjects[row].thread && is.isText() == was.isText() &&
            (is.isText() ? is.texts[other] == was.texts[row] : is.numbers[other] == was.numbers[row]))
            return other;
    }
    return {};
}

} // namespace

FigureView::FigureView(TraceModel& model) : figures_(new FigureModel(this)), explanation_(new QLabel) {
    figures_->timeText = [&model](Timestamp time) { return model.timeText(time); };
    setModel(figures_);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setAllColumnsShowFocus(true);
    setExpandsOnDoubleClick(false);
    setIndentation(fontMetrics().height());
    setSelectionMode(ExtendedSelection);
    setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSortIndicatorShown(true);
    header()->setResizeContentsPrecision(40);

    explanation_->setAlignment(Qt::AlignCenter);
    explanation_->setWordWrap(true);
    explanation_->setTextFormat(Qt::RichText);
    explanation_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    explanation_->hide();
    (new QVBoxLayout(viewport()))->addWidget(explanation_);

    connect(header(), &QHeaderView::sectionClicked, this, &FigureView::sortBy);
    connect(this, &QTreeView::clicked, this, [this](const QModelIndex& index) { Q_EMIT rowChosen(rowOf(index)); });
    connect(this, &QTreeView::doubleClicked, this,
            [this](const QModelIndex& index) { Q_EMIT rowActivated(rowOf(index)); });
    connect(&model, &TraceModel::axisChanged, viewport(), qOverload<>(&QWidget::update));
}

void FigureView::setTable(std::shared_ptr<const FigureTable> table, const QString& whyEmpty) {
    explanation_->setText(whyEmpty);
    explanation_->setVisible(table->size() == 0);
    setHeaderHidden(table->size() == 0);
    if (!sortings_.contains(table->name) || !table->find(sortings_[table->name].key))
        sortings_[table->name] = {table->rankedBy};
    present(std::move(table));
}

void FigureView::present(std::shared_ptr<const FigureTable> table) {
    const std::shared_ptr<const FigureTable> last = figures_->table();
    const bool isSame = last->name == table->name;
    const QPoint scrolled = isSame ? QPoint(horizontalScrollBar()->value(), verticalScrollBar()->value()) : QPoint();
    const auto current = isSame && selectionModel()->hasSelection() && currentIndex().isValid()
                             ? sameRow(*last, rowOf(currentIndex()), *table)
                             : std::nullopt;
    const Sorting& sorting = sortings_[table->name];
    figures_->setTable(std::move(table), sorting.key, sorting.order);

    const std::vector<FigureColumn>& columns = this->table().columns;
    header()->setSortIndicator(sortColumn() ? static_cast<int>(sortColumn() - columns.data()) : -1, sorting.order);
    setRootIsDecorated(figures_->isTree());
    if (figures_->isTree())
        expandToDepth(1);
    const int digit = fontMetrics().horizontalAdvance('0');
    for (int column = 0; column < std::ssize(columns); ++column) {
        setColumnHidden(column, columns[column].key == "host" && columns[column].isDetail);
        const int title =
            fontMetrics().horizontalAdvance(figures_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
        const int room = title + digit * (&columns[column] == sortColumn() ? 4 : 2);
        setColumnWidth(column, std::max(room, std::min(sizeHintForColumn(column) + digit, 34 * digit)));
    }
    if (current)
        selectionModel()->setCurrentIndex(figures_->indexOf(*current),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    updateGeometries();
    horizontalScrollBar()->setValue(scrolled.x());
    verticalScrollBar()->setValue(scrolled.y());
}

const FigureColumn* FigureView::sortColumn() const {
    const auto sorting = sortings_.find(table().name);
    return sorting == sortings_.end() ? nullptr : table().find(sorting->second.key);
}

void FigureView::sortBy(int column) {
    const FigureColumn& clicked = table().columns.at(column);
    Sorting& sorting = sortings_[table().name];
    const bool ascends = sorting.key == clicked.key
                             ? sorting.order == Qt::DescendingOrder
                             : clicked.isText() || clicked.unit == Unit::Id || clicked.unit == Unit::Time;
    sorting = {clicked.key, ascends ? Qt::AscendingOrder : Qt::DescendingOrder};
    present(figures_->table());
    verticalScrollBar()->setValue(0);
    Q_EMIT sorted();
}

void FigureView::selectRow(std::uint32_t row) {
    setCurrentIndex(figures_->indexOf(row));
}

void FigureView::copy() const {
    std::vector<bool> isSelected(table().size(), !selectionModel()->hasSelection());
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int place = range.top(); place <= range.bottom(); ++place)
            isSelected[rowOf(figures_->index(place, 0, range.parent()))] = true;
    std::vector<std::uint32_t> selected = rows();
    std::erase_if(selected, [&](std::uint32_t row) { return !isSelected[row]; });
    QGuiApplication::clipboard()->setText(QString::fromStdString(table().csv(selected, '\t')));
}

void FigureView::keyPressEvent(QKeyEvent* event) {
    const QModelIndex before = currentIndex();
    if (event->matches(QKeySequence::Copy))
        return copy();
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && before.isValid())
        return Q_EMIT rowActivated(rowOf(before));
    QTreeView::keyPressEvent(event);
    if (currentIndex().isValid() && currentIndex() != before)
        Q_EMIT rowChosen(rowOf(currentIndex()));
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = popupMenu(*this);
    const QModelIndex index = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (index.isValid())
        Q_EMIT menuRequested(menu, rowOf(index));
    menu->addSeparator();
    menu->addAction("&Copy", this, &FigureView::copy);
    menu->popup(event->globalPos());
}

} // namespace weft
