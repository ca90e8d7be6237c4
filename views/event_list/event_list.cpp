#include "views/event_list/event_list.hpp"

#include "views/common/dialogs.hpp"
#include "views/common/unshaped_font.hpp"
#include "views/event_list/scroll_scale.hpp"
#include "views/model/library.hpp"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QStandardItemModel>

namespace weft {

using namespace std::chrono_literals;

namespace {

std::uint64_t shifted(std::uint64_t row, std::int64_t rows) {
    return rows < 0 ? row - std::min(row, static_cast<std::uint64_t>(-rows)) : row + static_cast<std::uint64_t>(rows);
}

} // namespace

EventList::EventList(TraceModel& model)
    : model_(model), titles_(new QStandardItemModel(this)), header_(new QHeaderView(Qt::Horizontal, this)),
      rowsRequest_(model.requests(), [this] { return askRows(); }),
      cursorRequest_(model.requests(), [this] { return askCursorRow(); }), copyRequest_(model.requests()) {
    setAccessibleName("Events");
    setFont(unshapedFont());
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    header_->setModel(titles_);
    header_->setStretchLastSection(true);
    header_->setSectionsMovable(true);
    header_->setContextMenuPolicy(Qt::CustomContextMenu);
    setColumns(EventColumn::load());
    connect(header_, &QHeaderView::sectionResized, this, [this] {
        updateScrollBars();
        viewport()->update();
    });
    connect(header_, &QHeaderView::sectionMoved, this, [this] {
        std::vector<EventColumn> moved(columns_.size());
        for (int i = 0; i < header_->count(); ++i)
            moved[i] = columns_[header_->logicalIndex(i)];
        EventColumn::save(moved);
        // The header is still in the middle of the drag.
        QTimer::singleShot(0, this, [this, moved] { setColumns(moved); });
    });
    connect(header_, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
        QMenu* menu = popupMenu(*this);
        fillColumnMenu(*menu);
        menu->popup(header_->mapToGlobal(position));
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, &EventList::useScrollBar);

    connect(&model, &TraceModel::dataChanged, this, &EventList::takeNewRows);
    connect(&model.filter(), &EventFilter::matchesChanged, this, &EventList::takeNewRows);
    connect(&model.filter(), &EventFilter::changed, this, &EventList::startOver);
    connect(&Library::instance(), &Library::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&model, &TraceModel::cursorChanged, this, [this] { cursorRequest_.restart(); });
    connect(&model, &TraceModel::inspectionChanged, this, [this] { cursorRequest_.restart(); });
    connect(&model, &TraceModel::visibleRangeChanged, this, [this] {
        if (!model_.cursor() && !model_.showsAll())
            cursorRequest_.restart(100ms);
    });
    connect(&model, &TraceModel::axisChanged, this, &EventList::fitTimeColumn);
}

std::uint64_t EventList::rowCount() const {
    return model_.filter().search() ? model_.filter().progress().matches : model_.status().events;
}

Ticket EventList::fetch(std::uint64_t first, std::uint32_t count, Receiver<std::vector<EventRecord>> receive) {
    if (const Search* search = model_.filter().search())
        return search->requestPage(first, count, std::move(receive));
    return requestEvents(model_.scheduler(), Position{first}, count, std::move(receive));
}

Ticket EventList::findRow(std::variant<Position, Timestamp> place, const std::function<void(std::uint64_t)>& take) {
    if (const Search* search = model_.filter().search())
        return search->requestMatch(place, MatchStep::AtOrBefore, [take](const std::optional<Match>& match) {
            if (match)
                take(match->number);
        });
    if (const auto* time = std::get_if<Timestamp>(&place))
        return requestPositionAt(model_.scheduler(), *time, [take](std::optional<Position> position) {
            take(raw(position.value_or(Position{})));
        });
    take(raw(std::get<Position>(place)));
    return {};
}

void EventList::takeNewRows() {
    const bool isFinal = !model_.isReading() && !model_.filter().isSearching();
    updateScrollBars();
    if (fetched_.size() <= rowsInSight() + 1 || isFinal)
        scrollTo(top_);
    if (!current_ || (isFinal && !eventAt(*current_) && model_.filter().search()))
        cursorRequest_.refresh();
    if (rowCount() == 0) {
        fetched_.clear();
        viewport()->update();
    }
}

void EventList::startOver() {
    rowsRequest_.restart();
    cursorRequest_.restart();
    copyRequest_.cancel();
    fetched_.clear();
    current_.reset();
    choiceIsNew_ = false;
    top_ = 0;
}

Ticket EventList::askRows() {
    if (!isVisible() || rowCount() == 0)
        return {};
    // The row above the first gives the time since the previous one.
    const std::uint64_t first = shifted(top_, -1);
    return fetch(first, static_cast<std::uint32_t>(rowsInSight() + 2),
                 [this, first, top = top_](std::vector<EventRecord> events) {
                     firstFetched_ = first;
                     fetched_ = std::move(events);
                     paintedTop_ = top;
                     announceChoice();
                     viewport()->update();
                 });
}

Ticket EventList::askCursorRow() {
    if (!model_.hasEvents() || choiceIsNew_)
        return {};
    const auto follow = [this](std::uint64_t row) {
        if (current_ != row)
            current_ = anchor_ = row;
        reveal(row, true);
    };
    const auto& cursor = model_.cursor();
    const auto& inspection = model_.inspection();
    if (!cursor) {
        current_.reset();
        viewport()->update();
        if (model_.showsAll())
            return {};
        return findRow(model_.visibleRange().begin, [this](std::uint64_t row) { scrollTo(row); });
    }
    if (cursor->event)
        return findRow(*cursor->event, follow);
    if (!model_.isInspected() || !inspection)
        return {};
    return inspection->event && !model_.filter().search() ? findRow(inspection->event->position, follow)
                                                          : findRow(cursor->time, follow);
}

const EventRecord* EventList::eventAt(std::uint64_t row) const {
    return row >= firstFetched_ && row - firstFetched_ < fetched_.size() ? &fetched_[row - firstFetched_] : nullptr;
}

std::uint64_t EventList::rowsInSight() const {
    return static_cast<std::uint64_t>(std::max(1, viewport()->height() / rowHeight()));
}

std::uint64_t EventList::lastTop() const {
    return rowCount() - std::min(rowCount(), rowsInSight());
}

std::optional<std::uint64_t> EventList::rowAt(int y) const {
    const std::uint64_t row = shifted(paintedTop_, y < 0 ? -1 : y / rowHeight());
    return row < rowCount() ? std::optional(row) : std::nullopt;
}

void EventList::scrollTo(std::uint64_t top) {
    top_ = std::min(top, lastTop());
    updateScrollBars();
    rowsRequest_.refresh();
}

void EventList::scrollBy(std::int64_t rows) {
    scrollTo(shifted(top_, rows));
}

void EventList::reveal(std::uint64_t row, bool centre) {
    const std::uint64_t sight = rowsInSight();
    if (row < top_ || row >= top_ + sight)
        scrollTo(row - std::min(row, centre ? sight / 2 : row < top_ ? 0 : sight - 1));
    else
        viewport()->update();
}

void EventList::useScrollBar(int action) {
    const auto page = static_cast<std::int64_t>(rowsInSight());
    switch (action) {
    case QAbstractSlider::SliderSingleStepAdd: scrollBy(1); break;
    case QAbstractSlider::SliderSingleStepSub: scrollBy(-1); break;
    case QAbstractSlider::SliderPageStepAdd: scrollBy(page); break;
    case QAbstractSlider::SliderPageStepSub: scrollBy(-page); break;
    default: scrollTo(ScrollScale{lastTop()}.rowOf(verticalScrollBar()->sliderPosition()));
    }
}

void EventList::updateScrollBars() {
    const ScrollScale scale{lastTop()};
    verticalScrollBar()->setRange(0, scale.valueOf(scale.lastRow));
    verticalScrollBar()->setPageStep(scale.valueOf(rowsInSight()));
    verticalScrollBar()->setValue(scale.valueOf(top_));
    horizontalScrollBar()->setRange(0, std::max(0, header_->length() - viewport()->width()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    horizontalScrollBar()->setSingleStep(rowHeight());
}

void EventList::choose(std::uint64_t row, bool extend) {
    if (rowCount() == 0)
        return;
    row = std::min(row, rowCount() - 1);
    if (!extend || !current_)
        anchor_ = row;
    current_ = row;
    choiceIsNew_ = true;
    reveal(row, false);
    announceChoice();
}

void EventList::announceChoice() {
    const EventRecord* event = choiceIsNew_ && current_ ? eventAt(*current_) : nullptr;
    if (!event)
        return;
    choiceIsNew_ = false;
    model_.setCursor(cursorAt(*event));
}

bool EventList::isSelected(std::uint64_t row) const {
    return current_ && row >= std::min(anchor_, *current_) && row <= std::max(anchor_, *current_);
}

void EventList::resizeEvent(QResizeEvent*) {
    const int height = rowHeight() + 4;
    setViewportMargins(0, height, 0, 0);
    header_->setGeometry(0, 0, viewport()->width(), height);
    scrollTo(top_);
}

void EventList::showEvent(QShowEvent*) {
    rowsRequest_.refresh();
}

void EventList::scrollContentsBy(int dx, int) {
    if (dx == 0)
        return;
    header_->setOffset(horizontalScrollBar()->value());
    viewport()->update();
}

void EventList::wheelEvent(QWheelEvent* event) {
    if (std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y())) {
        QAbstractScrollArea::wheelEvent(event);
        return;
    }
    wheelRest_ -= event->angleDelta().y() * QApplication::wheelScrollLines();
    scrollBy(wheelRest_ / QWheelEvent::DefaultDeltasPerStep);
    wheelRest_ %= QWheelEvent::DefaultDeltasPerStep;
}

void EventList::keyPressEvent(QKeyEvent* event) {
    const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
    const auto step = [&](std::int64_t rows) { choose(current_ ? shifted(*current_, rows) : top_, extend); };
    const auto page = static_cast<std::int64_t>(rowsInSight());
    if (event->matches(QKeySequence::Copy)) {
        copySelection();
        return;
    }
    switch (event->key()) {
    case Qt::Key_Up: step(-1); break;
    case Qt::Key_Down: step(1); break;
    case Qt::Key_PageUp: step(-page); break;
    case Qt::Key_PageDown: step(page); break;
    case Qt::Key_Home: choose(0, extend); break;
    case Qt::Key_End: choose(rowCount(), extend); break;
    default: QAbstractScrollArea::keyPressEvent(event);
    }
}

void EventList::mousePressEvent(QMouseEvent* event) {
    const std::optional<std::uint64_t> row = rowAt(event->position().toPoint().y());
    if (row && (event->button() == Qt::LeftButton || !isSelected(*row)))
        choose(*row, event->modifiers().testFlag(Qt::ShiftModifier));
}

void EventList::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<std::uint64_t> row = rowAt(event->position().toPoint().y());
    if (row && row != current_ && event->buttons().testFlag(Qt::LeftButton))
        choose(*row, true);
}

void EventList::contextMenuEvent(QContextMenuEvent* event) {
    const auto row = event->reason() == QContextMenuEvent::Mouse ? rowAt(event->pos().y()) : current_;
    QMenu* menu = popupMenu(*this);
    if (const EventRecord* record = row ? eventAt(*row) : nullptr)
        fillEventMenu(*menu, *record);
    fillColumnMenu(*menu->addMenu("Columns"));
    menu->popup(event->globalPos());
}

} // namespace weft
