#include "views/time_panel/overview_strip.hpp"

#include "views/time_graph/graph_painter.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QStyle>

namespace weft {

using namespace std::chrono_literals;

OverviewStrip::OverviewStrip(TraceModel& model)
    : model_(model), request_(model.requests(), [this] { return ask(); }),
      matchRequest_(model.requests(), [this] { return askMatches(); }) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMouseTracking(true);
    setToolTip("CPU load over the whole trace; red marks lost events.\nDrag the frame to move, or beside it to zoom.");
    connect(&model, &TraceModel::catalogChanged, this, [this] { request_.refresh(); });
    connect(&model, &TraceModel::dataChanged, this, [this] { request_.refresh(200ms); });
    for (const auto changed : {&TraceModel::visibleRangeChanged, &TraceModel::cursorChanged,
                               &TraceModel::selectionChanged, &TraceModel::dataChanged, &TraceModel::summaryChanged})
        connect(&model, changed, this, qOverload<>(&QWidget::update));
    connect(&model.work(), &SavedWork::bookmarksChanged, this, qOverload<>(&QWidget::update));
    connect(&model.filter(), &EventFilter::matchesChanged, this, [this] {
        if (!model_.filter().isSearching())
            matchRequest_.refresh();
    });
    connect(&model.filter(), &EventFilter::changed, this, [this] {
        matchRequest_.cancel();
        matches_.clear();
        update();
    });
}

QSize OverviewStrip::sizeHint() const {
    return {300, fontMetrics().height() * 2};
}

TimeScale OverviewStrip::scale() const {
    return {model_.extent(), 0, std::max(1, width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent))};
}

Ticket OverviewStrip::ask() {
    if (!model_.hasEvents())
        return {};
    const int pixels = scale().width;
    TimelineQuery query{rowsOfKind(*model_.catalog(), RowKind::Cpu), model_.extent(), pixels, pixels};
    for (const RowKind kind : {RowKind::Gaps, RowKind::OtherLosses})
        std::ranges::copy(rowsOfKind(*model_.catalog(), kind), std::back_inserter(query.rows));
    return requestTimeline(model_.scheduler(), std::move(query),
                           [this](TimelinePicture picture) { takePicture(std::move(picture)); });
}

Ticket OverviewStrip::askMatches() {
    const Search* search = model_.filter().search();
    if (!search || !model_.hasEvents())
        return {};
    return search->requestMarks({{}, model_.extent(), scale().width}, [this](const MatchMarks& marks) {
        matches_ = TimeScale{marks.query.range, 0, marks.query.width}.runsOf(marks.all);
        update();
    });
}

void OverviewStrip::takePicture(TimelinePicture picture) {
    const Theme theme(palette());
    std::vector<int> busy(static_cast<std::size_t>(picture.query.width));
    int cpus = 0;
    for (const RowPicture& row : picture.rows) {
        cpus += row.row.kind == RowKind::Cpu ? 1 : 0;
        for (const RowPicture::Layer& layer : row.layers) {
            if (layer.state == RowState::Busy || isOnCpu(layer.state))
                std::transform(busy.begin(), busy.end(), layer.shares.begin(), busy.begin(), std::plus<>());
        }
    }
    const int tall = height() - 3;
    load_ = QImage(picture.query.width, tall, QImage::Format_ARGB32_Premultiplied);
    load_.fill(Qt::transparent);
    const QRgb colour = blend(theme.look(RowState::User).colour, theme.background, 0.15).rgb();
    for (int x = 0; cpus > 0 && x < load_.width(); ++x) {
        const int full = cpus * 255;
        for (int y = std::max(0, tall - (busy[x] * tall + full - 1) / full); y < tall; ++y)
            load_.setPixel(x, y, colour);
    }
    std::erase_if(picture.rows, [](const RowPicture& row) { return !showsGaps(row.row.kind); });
    gaps_ = RowPictures(std::move(picture), 0, theme);
    update();
}

QString OverviewStrip::whyNoLoad() const {
    const bool isUnknown =
        !model_.isReading() && model_.summary().events > 0 && !model_.summary().recorded[raw(Topic::Switches)];
    return isUnknown ? "The whole trace. Without context switches, its CPU load is unknown." : "";
}

QRect OverviewStrip::window() const {
    constexpr int narrowest = 5;
    const QRect exact = scale().rect(model_.visibleRange(), 0, height() - 1);
    const int missing = std::max(0, narrowest - exact.width()) / 2;
    return exact.adjusted(-missing, 0, missing, 0);
}

void OverviewStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Theme theme(palette());
    const TimeScale whole = scale();
    painter.fillRect(0, 0, whole.width, height(), theme.background);
    painter.fillRect(0, height() - 1, width(), 1, theme.border);
    if (!load_.isNull())
        painter.drawImage(whole.rect(gaps_.range, 2, load_.height()), load_);
    for (const Gap& gap : gaps_.mergedGaps) {
        const QColor colour = theme.look(gap.state).colour;
        painter.fillRect(whole.rect(gap.range, 0, height() - 1), withAlpha(colour, 50));
        painter.fillRect(whole.rect(gap.range, 0, 4), colour);
    }
    for (const Gap& loss : gaps_.otherLosses)
        painter.fillRect(whole.rect(loss.range, 0, 1), theme.look(loss.state).colour);
    paintPending(painter, model_, whole, height() - 1, theme);
    if (!model_.hasEvents())
        return;
    if (model_.selection())
        painter.fillRect(whole.rect(*model_.selection(), 0, height() - 1), withAlpha(theme.accent, 70));
    if (const auto& cursor = model_.cursor())
        painter.fillRect(whole.rect({cursor->time, cursor->time}, 0, height() - 1), theme.text);

    const QRect frame = window();
    const QColor veil = withAlpha(theme.panel, 140);
    painter.fillRect(0, 0, frame.left(), frame.height(), veil);
    painter.fillRect(frame.right() + 1, 0, whole.width - frame.right() - 1, frame.height(), veil);
    painter.setPen(theme.dimText);
    painter.drawText(QRect(0, 0, whole.width, height()), Qt::AlignCenter, whyNoLoad());
    for (const TimeRange& run : matches_)
        painter.fillRect(whole.rect(run, height() - 6, 5), theme.match);
    for (const Bookmark& bookmark : model_.work().bookmarks())
        painter.fillRect(whole.rect(bookmark.range, 0, 6).adjusted(-1, 0, 1, 0), theme.bookmark);
    painter.setPen(theme.accent);
    painter.drawRect(frame.adjusted(0, 0, -1, -1));
    for (const int x : {frame.left(), frame.right() - 2})
        painter.fillRect(x, frame.height() / 4, 3, frame.height() / 2, theme.accent);
}

void OverviewStrip::resizeEvent(QResizeEvent*) {
    request_.refresh();
}

void OverviewStrip::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        request_.refresh();
}

OverviewStrip::Grip OverviewStrip::gripAt(int x) const {
    constexpr int reach = 4;
    const QRect frame = window();
    if (x < frame.left() - reach || x > frame.right() + reach)
        return Grip::Outside;
    if (frame.width() > 4 * reach && (x <= frame.left() + reach || x >= frame.right() - reach))
        return x < frame.center().x() ? Grip::Begin : Grip::End;
    return model_.showsAll() ? Grip::Outside : Grip::Inside;
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !model_.hasEvents())
        return;
    pressedX_ = event->position().toPoint().x();
    pressedRange_ = model_.visibleRange();
    grip_ = gripAt(pressedX_);
    moved_ = false;
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
    const int x = event->position().toPoint().x();
    if (!grip_) {
        const Grip grip = gripAt(x);
        setCursor(grip == Grip::Outside  ? Qt::CrossCursor
                  : grip == Grip::Inside ? Qt::OpenHandCursor
                                         : Qt::SizeHorCursor);
        return;
    }
    moved_ = moved_ || std::abs(x - pressedX_) > 2;
    if (!moved_)
        return;
    const Timestamp time = scale().timeAt(x);
    const Timestamp pressed = scale().timeAt(pressedX_);
    if (grip_ == Grip::Inside) {
        model_.setVisibleRange({pressedRange_.begin + (time - pressed), pressedRange_.end + (time - pressed)});
        return;
    }
    const Timestamp fixed = grip_ == Grip::Begin ? pressedRange_.end
                            : grip_ == Grip::End ? pressedRange_.begin
                                                 : pressed;
    model_.setVisibleRange({std::min(fixed, time), std::max(fixed, time)});
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent*) {
    if (std::exchange(grip_, std::nullopt) && !moved_) {
        const Timestamp begin = scale().timeAt(pressedX_) - pressedRange_.length() / 2;
        model_.setVisibleRange({begin, begin + pressedRange_.length()});
    }
}

void OverviewStrip::mouseDoubleClickEvent(QMouseEvent*) {
    model_.showAll();
}

} // namespace weft
