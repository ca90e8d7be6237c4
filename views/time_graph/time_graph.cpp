#include "views/time_graph/time_graph.hpp"

#include "views/common/unshaped_font.hpp"
#include "views/time_graph/graph_painter.hpp"
#include "views/time_graph/slice_tooltip.hpp"
#include "views/time_graph/time_gestures.hpp"

#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace weft {

namespace {

QFont labelFont(QFont font) {
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 0.9);
    return font;
}

} // namespace

TimeGraph::TimeGraph(TraceModel& model, std::unique_ptr<RowProvider> provider)
    : model_(model), provider_(std::move(provider)),
      marks_(
          model, *this,
          [this] {
              return MarkQuery{rowsInSight(), model_.visibleRange(), rowGeometry().scale.width};
          },
          [this] { updateOverlay(); }),
      labels_(labelFont(font())), explanation_(new QLabel(viewport())),
      pictureRequest_(model.requests(), [this] { return askPicture(); }), tooltipRequest_(model.requests()) {
    setFont(unshapedFont());
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::StrongFocus);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    new TimeGestures(model, *this, *viewport(), [this](QPoint position) { click(position); });

    explanation_->setTextFormat(Qt::RichText);
    explanation_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    explanation_->setAlignment(Qt::AlignCenter);
    explanation_->setWordWrap(true);
    explanation_->setAutoFillBackground(true);
    explanation_->hide();

    stretchTimer_.setSingleShot(true);
    stretchTimer_.setTimerType(Qt::PreciseTimer);
    stretchTimer_.setInterval(14);
    connect(&stretchTimer_, &QTimer::timeout, this, &TimeGraph::updatePlot);
    connect(&model, &TraceModel::visibleRangeChanged, this, [this] {
        QToolTip::hideText();
        refresh();
        if (!stretchTimer_.isActive())
            stretchTimer_.start();
    });
    connect(&model, &TraceModel::dataChanged, this, &TimeGraph::refresh);
    connect(&model, &TraceModel::summaryChanged, this, &TimeGraph::explainEmptiness);
    connect(&model, &TraceModel::selectionChanged, this, &TimeGraph::updatePlot);
    connect(&model, &TraceModel::axisChanged, this, &TimeGraph::takeRows);
    connect(&model, &TraceModel::cursorChanged, this, &TimeGraph::updatePlot);
    connect(&model, &TraceModel::inspectionChanged, this, [this] {
        revealing_ = true;
        revealCurrentRow();
        viewport()->update();
    });
    connect(&model, &TraceModel::rowOptionsChanged, this, [this, before = model.rowOptions()]() mutable {
        const RowOptions& now = model_.rowOptions();
        if (now.order != before.order || now.find != before.find || now.grouping != before.grouping)
            verticalScrollBar()->setValue(0);
        before = now;
        revealing_ = false;
    });
    connect(provider_.get(), &RowProvider::rowsChanged, this, &TimeGraph::takeRows);
    connect(provider_.get(), &RowProvider::overlayChanged, this, &TimeGraph::updateOverlay);
    connect(&model, &TraceModel::functionNamesChanged, this, &TimeGraph::refresh);
    connect(&model.work(), &SavedWork::bookmarksChanged, this, &TimeGraph::updatePlot);
}

GraphGeometry TimeGraph::rowGeometry() const {
    const RowList& list = provider_->list();
    const int rowHeight = fontMetrics().height() + 2 * barMargin;
    const int height = viewport()->height();
    const auto room = static_cast<std::size_t>(height * 2 / 3 / rowHeight);
    return {TimeScale::of(model_, *this), height, rowHeight, list.rows.size(), std::min(list.pinned, room),
            verticalScrollBar()->value()};
}

std::vector<RowKey> TimeGraph::rowsInSight() const {
    constexpr int rowsBeyondSight = 3;
    std::vector<RowKey> keys;
    if (!isVisible() || !model_.hasEvents())
        return keys;
    for (const std::size_t index : rowGeometry().visibleRows(rowsBeyondSight)) {
        if (const GraphRow& row = provider_->list().rows[index]; !row.isHeading)
            keys.push_back(row.key);
    }
    return keys;
}

Ticket TimeGraph::askPicture() {
    constexpr int narrowestSlice = 12;
    if (!isVisible() || !model_.hasEvents())
        return {};
    const GraphGeometry geometry = rowGeometry();
    const double ratio = devicePixelRatio();
    TimelineQuery query{rowsOfKind(*model_.catalog(), RowKind::Gaps), geometry.scale.range,
                        qRound(geometry.scale.width * ratio), qRound(narrowestSlice * ratio)};
    for (const RowKey row : rowsInSight())
        query.rows.push_back(row);
    const int barHeight = qRound((geometry.rowHeight - 2 * barMargin) * ratio);
    return requestTimeline(model_.scheduler(), std::move(query), [this, barHeight](TimelinePicture picture) {
        for (RowPicture& row : picture.rows) {
            for (std::size_t i = 0; row.row.kind == RowKind::UserCalls && i < row.slices.size(); ++i)
                row.slices[i].label = model_.labelOf(row.slices[i]);
        }
        pictures_ = RowPictures(std::move(picture), barHeight, Theme(palette()));
        stretchTimer_.stop();
        updatePlot();
        Q_EMIT pictureChanged();
    });
}

void TimeGraph::refresh() {
    pictureRequest_.refresh();
    marks_.refresh();
    provider_->viewChanged(rowGeometry());
}

void TimeGraph::takeRows() {
    draggedRow_.reset();
    dropRow_.reset();
    updateScrollBar();
    revealCurrentRow();
    explainEmptiness();
    refresh();
    viewport()->update();
}

void TimeGraph::updateScrollBar() {
    const GraphGeometry geometry = rowGeometry();
    verticalScrollBar()->setRange(
        0, std::max(0, static_cast<int>(geometry.rowCount) * geometry.rowHeight - geometry.height));
    verticalScrollBar()->setSingleStep(geometry.rowHeight);
    verticalScrollBar()->setPageStep(geometry.height - geometry.fixedHeight());
}

void TimeGraph::updatePlot() {
    viewport()->update(viewport()->rect().adjusted(model_.axis().nameWidth, 0, 0, 0));
}

void TimeGraph::updateOverlay() {
    if (!stretchTimer_.isActive())
        updatePlot();
}

void TimeGraph::explainEmptiness() {
    explanation_->setText(provider_->list().rows.empty() ? provider_->whyEmpty() : QString());
    explanation_->setGeometry(viewport()->rect());
    explanation_->setVisible(!explanation_->text().isEmpty());
}

std::optional<std::size_t> TimeGraph::currentIndex() const {
    const std::optional<RowKey> key = provider_->currentKey();
    const std::vector<GraphRow>& rows = provider_->list().rows;
    if (!key)
        return {};
    return chosenIndex_ < rows.size() && rows[chosenIndex_].key == *key ? chosenIndex_ : provider_->indexOf(*key);
}

void TimeGraph::revealCurrentRow() {
    const std::optional<std::size_t> index = revealing_ ? currentIndex() : std::nullopt;
    if (!index)
        return;
    // Rows still change places while the trace is read.
    revealing_ = !model_.isDescribed();
    const GraphGeometry geometry = rowGeometry();
    if (*index < geometry.fixedRows)
        return;
    const int above = geometry.top(*index) - geometry.fixedHeight();
    const int below = geometry.top(*index) + geometry.rowHeight - geometry.height;
    if (above >= 0 && below <= 0)
        return;
    const int step = above < 0 ? above : below;
    const int toMiddle = (above + below) / 2 / geometry.rowHeight * geometry.rowHeight;
    verticalScrollBar()->setValue(geometry.scroll + (std::abs(step) <= geometry.rowHeight ? step : toMiddle));
}

void TimeGraph::selectRow(std::size_t index, std::optional<Timestamp> time) {
    chosenIndex_ = index;
    const TimeRange range = model_.visibleRange();
    Cursor cursor{time.value_or(range.begin + range.length() / 2)};
    if (!time && model_.cursor() && range.contains(model_.cursor()->time))
        cursor = *model_.cursor();
    cursor.row = provider_->list().rows[index].key;
    model_.setCursor(cursor);
}

void TimeGraph::stepRow(int rows) {
    const std::vector<GraphRow>& all = provider_->list().rows;
    const std::optional<std::size_t> current = currentIndex();
    std::size_t index = current ? *current + static_cast<std::size_t>(rows) : rowGeometry().rowAt(0).value_or(0);
    while (index < all.size() && all[index].isHeading)
        index += current ? static_cast<std::size_t>(rows) : 1;
    if (index < all.size())
        selectRow(index, {});
}

void TimeGraph::moveCurrentRow(int direction) {
    const std::vector<GraphRow>& rows = provider_->list().rows;
    const std::optional<std::size_t> from = currentIndex();
    if (!from)
        return;
    std::size_t to = *from + static_cast<std::size_t>(direction);
    while (to < rows.size() && (rows[to].depth > rows[*from].depth || rows[to].key.kind == RowKind::UserCalls))
        to += static_cast<std::size_t>(direction);
    const std::size_t pinned = provider_->list().pinned;
    if (to < rows.size() && (to < pinned) == (*from < pinned))
        moveRow(*from, to);
    revealing_ = true;
}

void TimeGraph::moveRow(std::size_t from, std::size_t to) {
    const RowList& list = provider_->list();
    const RowMove move{mainRowOf(list.rows[from].key), mainRowOf(list.rows[to].key), to > from};
    const bool amongPinned = to < list.pinned;
    const bool leavesPinned = from < list.pinned && !amongPinned;
    model_.changeRows([&](RowOptions& options) {
        if (leavesPinned)
            std::erase(options.pinned, move.row);
        else
            options.move(move, amongPinned);
    });
}

void TimeGraph::click(QPoint position) {
    const GraphGeometry geometry = rowGeometry();
    const std::optional<std::size_t> index = geometry.rowAt(position.y());
    std::optional<Timestamp> time;
    if (position.x() >= geometry.scale.left)
        time = geometry.scale.timeAt(position.x() + 0.5);
    const LogMark* log =
        index && time ? marks_.logAt(provider_->list().rows[*index].key, position.x(), geometry.scale) : nullptr;
    if (log)
        model_.setCursor(cursorAt(*log));
    else if (index && !provider_->list().rows[*index].isHeading)
        selectRow(*index, time);
    else if (time)
        model_.setCursor({*time});
}

void TimeGraph::toggleFold(std::size_t index) {
    if (const GraphRow row = provider_->list().rows[index]; row.fold != Fold::None)
        model_.changeRows([&](RowOptions& options) { options.open[row.key] = row.fold == Fold::Closed; });
}

void TimeGraph::toggleCurrentFold() {
    if (const std::optional<std::size_t> index = currentIndex())
        toggleFold(*index);
}

void TimeGraph::paint(QPainter& painter, const QRect& area) {
    const GraphGeometry geometry = rowGeometry();
    const GraphPainter frame{
        painter, model_, *provider_, pictures_, marks_, labels_, geometry, Theme(palette()), provider_->currentKey()};
    if (area.left() < geometry.scale.left)
        frame.paintNames();
    if (area.right() >= geometry.scale.right())
        painter.fillRect(QRect(QPoint(geometry.scale.right(), 0), area.bottomRight()), frame.theme.background);
    frame.paintPlot(Ticks::of(model_, geometry.scale, *this));
    if (draggedRow_ && dropRow_) {
        const int y = geometry.top(*dropRow_) + (*dropRow_ > *draggedRow_ ? geometry.rowHeight : 0);
        painter.fillRect(0, y - 1, width(), 2, frame.theme.accent);
    }
}

void TimeGraph::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    paint(painter, event->rect());
}

void TimeGraph::resizeEvent(QResizeEvent*) {
    takeRows();
}

void TimeGraph::showEvent(QShowEvent*) {
    refresh();
}

void TimeGraph::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange)
        labels_ = LabelCache(labelFont(font()));
    if (event->type() == QEvent::FontChange || event->type() == QEvent::PaletteChange)
        takeRows();
    QAbstractScrollArea::changeEvent(event);
}

void TimeGraph::scrollContentsBy(int, int) {
    refresh();
    viewport()->update();
}

bool TimeGraph::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        showTooltip(static_cast<QHelpEvent*>(event)->pos());
        return true;
    }
    if (event->type() == QEvent::Leave)
        tooltipRequest_.cancel();
    if (event->type() == QEvent::Wheel)
        revealing_ = false;
    return QAbstractScrollArea::viewportEvent(event);
}

void TimeGraph::showTooltip(QPoint position) {
    const GraphGeometry geometry = rowGeometry();
    const std::optional<std::size_t> index = geometry.rowAt(position.y());
    if (!index)
        return;
    const GraphRow row = provider_->list().rows[*index];
    const QPoint global = viewport()->mapToGlobal(position);
    const int top = geometry.top(*index);
    if (position.x() < geometry.scale.left || row.isHeading) {
        QToolTip::showText(global, provider_->describe(row, palette()), viewport(),
                           {0, top, geometry.scale.left, geometry.rowHeight});
        return;
    }
    const Timestamp time = geometry.scale.timeAt(position.x() + 0.5);
    const LogMark* log = marks_.logAt(row.key, position.x(), geometry.scale);
    const SliceTooltip tooltip{provider_->label(row), time, provider_->cpuOf(row.key),
                               log ? std::optional(*log) : std::nullopt};
    const QRect valid(position.x() - 3, top, 7, geometry.rowHeight);
    tooltipRequest_.start(
        requestSlice(model_.scheduler(), row.key, time, SliceStep::At, [=, this](const std::optional<Slice>& slice) {
            QToolTip::showText(global, tooltip.html(model_, slice, pictures_.gaps, palette()), viewport(), valid);
        }));
}

void TimeGraph::mousePressEvent(QMouseEvent* event) {
    const QPoint position = event->position().toPoint();
    const GraphGeometry geometry = rowGeometry();
    const std::optional<std::size_t> index = geometry.rowAt(position.y());
    if (event->button() != Qt::LeftButton || !index)
        return;
    const GraphRow& row = provider_->list().rows[*index];
    if (row.isHeading ||
        (row.fold != Fold::None && position.x() < indentOf(row, geometry.scale.left) + foldMarkWidth)) {
        toggleFold(*index);
        return;
    }
    click(position);
    draggedRow_ = index;
}

void TimeGraph::mouseMoveEvent(QMouseEvent* event) {
    tooltipRequest_.cancel();
    if (!draggedRow_)
        return;
    dropRow_ = rowGeometry().rowAt(event->position().toPoint().y());
    if (dropRow_ == draggedRow_ || (dropRow_ && provider_->list().rows[*dropRow_].isHeading))
        dropRow_.reset();
    viewport()->update();
}

void TimeGraph::mouseReleaseEvent(QMouseEvent*) {
    const auto from = std::exchange(draggedRow_, std::nullopt);
    const auto to = std::exchange(dropRow_, std::nullopt);
    if (from && to) {
        moveRow(*from, *to);
        viewport()->update();
    }
}

void TimeGraph::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPoint position = event->position().toPoint();
    if (event->button() != Qt::LeftButton)
        return;
    if (position.x() >= model_.axis().nameWidth)
        Q_EMIT model_.commandRequested("zoom-to-slice");
    else if (const auto index = rowGeometry().rowAt(position.y()))
        toggleFold(*index);
}

void TimeGraph::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() == QContextMenuEvent::Mouse)
        click(event->pos());
    Q_EMIT model_.rowMenuRequested(event->globalPos());
}

} // namespace weft
