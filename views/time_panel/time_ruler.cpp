#include "views/time_panel/time_ruler.hpp"

#include "views/bookmarks/bookmark_actions.hpp"
#include "views/common/text.hpp"
#include "views/time_graph/time_gestures.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QToolTip>

namespace weft {

using namespace std::chrono_literals;

namespace {

constexpr int widestFlag = 160;

QString offsetText(Duration offset, const Ticks& ticks, bool withSign) {
    const char* unit = ticks.unit == 1s ? " s" : ticks.unit == 1ms ? " ms" : ticks.unit == 1us ? " µs" : " ns";
    const double count = static_cast<double>(offset.count()) / static_cast<double>(ticks.unit.count());
    return (withSign ? "+" : "") + QString::number(count, 'f', ticks.step < ticks.unit ? 1 : 0) + unit;
}

} // namespace

TimeRuler::TimeRuler(TraceModel& model) : model_(model) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setAttribute(Qt::WA_OpaquePaintEvent);
    new TimeGestures(model, *this, *this, [this](QPoint position) { click(position); });
    for (const auto changed : {&TraceModel::visibleRangeChanged, &TraceModel::cursorChanged, &TraceModel::axisChanged,
                               &TraceModel::selectionChanged, &TraceModel::dataChanged})
        connect(&model, changed, this, qOverload<>(&QWidget::update));
    connect(&model.work(), &SavedWork::bookmarksChanged, this, qOverload<>(&QWidget::update));
}

QSize TimeRuler::sizeHint() const {
    return {400, 2 * laneHeight() + 1};
}

QRect TimeRuler::flagOf(const Bookmark& bookmark) const {
    const QRect span = TimeScale::of(model_, *this).rect(bookmark.range, 1, laneHeight() - 1);
    const int titleWidth = std::min(fontMetrics().horizontalAdvance(displayText(bookmark.title)) + 10, widestFlag);
    return span.isEmpty() ? span : QRect(span.topLeft(), span.size().expandedTo({titleWidth, 0}));
}

const Bookmark* TimeRuler::bookmarkAt(QPoint position) const {
    const std::vector<Bookmark>& all = model_.work().bookmarks();
    const auto found =
        std::find_if(all.rbegin(), all.rend(), [&](const Bookmark& each) { return flagOf(each).contains(position); });
    return found == all.rend() ? nullptr : &*found;
}

bool TimeRuler::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const Bookmark* bookmark = bookmarkAt(help->pos()))
        QToolTip::showText(help->globalPos(), "<p><b>" + htmlText(bookmark->title) + "</b></p>" + noteHtml(*bookmark),
                           this, flagOf(*bookmark));
    return true;
}

void TimeRuler::paintBookmarks(QPainter& painter, const Theme& theme) const {
    painter.setPen(theme.text);
    for (const Bookmark& bookmark : model_.work().bookmarks()) {
        const QRect flag = flagOf(bookmark);
        if (flag.isEmpty())
            continue;
        const QRect span = TimeScale::of(model_, *this).rect(bookmark.range, flag.bottom() - 1, 2);
        painter.fillRect(flag, blend(theme.panel, theme.bookmark, 0.25));
        painter.fillRect(span, theme.bookmark);
        painter.fillRect(flag.left(), flag.top(), 1, height(), theme.bookmark);
        painter.drawText(flag.adjusted(5, -1, 0, -1), Qt::AlignVCenter,
                         fontMetrics().elidedText(displayText(bookmark.title), Qt::ElideRight, flag.width() - 6));
    }
}

void TimeRuler::click(QPoint position) {
    if (const Bookmark* bookmark = bookmarkAt(position))
        goToBookmark(model_, *bookmark);
    else
        model_.setCursor({TimeScale::of(model_, *this).timeAt(position.x() + 0.5), {}, model_.currentRow()});
}

QString TimeRuler::baseText() const {
    static const QRegularExpression trailingZeros(R"((\.000000000|000000|000)(?=( s)?$))");
    return model_.timeText(Ticks::of(model_, TimeScale::of(model_, *this), *this).base).remove(trailingZeros);
}

void TimeRuler::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint(painter);
}

void TimeRuler::paint(QPainter& painter) const {
    const Theme theme(palette());
    const TimeScale scale = TimeScale::of(model_, *this);
    const int lane = laneHeight();
    painter.fillRect(rect(), theme.panel);
    painter.fillRect(0, height() - 1, width(), 1, theme.border);
    painter.fillRect(scale.left - 1, 0, 1, height(), theme.border);
    if (!model_.hasEvents())
        return;

    const auto cornerLine = [&](int top, const QString& caption, const QString& value) {
        const QRect room(6, top, scale.left - 12, lane);
        painter.setPen(theme.text);
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, value);
        painter.setPen(theme.dimText);
        if (fontMetrics().horizontalAdvance(caption + "  " + value) < room.width())
            painter.drawText(room, Qt::AlignVCenter, caption);
    };
    cornerLine(0, "In view", durationText(scale.range.length()));
    cornerLine(lane, model_.axis().wallClock ? "Clock" : "From start", baseText());

    painter.save();
    painter.setClipRect(scale.left, 0, width() - scale.left, height(), Qt::IntersectClip);
    paintTicks(painter, scale, theme);
    paintBookmarks(painter, theme);
    paintSelection(painter, scale, theme);
    if (const auto& cursor = model_.cursor(); cursor && scale.range.contains(cursor->time)) {
        const double x = scale.x(cursor->time) + 0.5;
        const double y = height();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.text);
        painter.drawPolygon(QPolygonF({QPointF(x - 4.5, y - 5), QPointF(x + 4.5, y - 5), QPointF(x, y + 1)}));
    }
    painter.restore();
}

void TimeRuler::paintTicks(QPainter& painter, const TimeScale& scale, const Theme& theme) const {
    const Ticks ticks = Ticks::of(model_, scale, *this);
    const int lane = laneHeight();
    const bool withSign = model_.axis().wallClock || ticks.base != model_.extent().begin;
    painter.setPen(theme.dimText);
    for (const Timestamp time : ticks.times) {
        for (int part = 1; ticks.step >= 5ns && part < 5; ++part)
            painter.fillRect(scale.x(time + ticks.step * part / 5), height() - 4, 1, 3, theme.border);
        if (time < scale.range.begin)
            continue;
        const int x = scale.x(time);
        const QString text = offsetText(time - ticks.base, ticks, withSign);
        painter.fillRect(x, lane + 2, 1, lane - 2, theme.border);
        if (x + 4 + fontMetrics().horizontalAdvance(text) <= width())
            painter.drawText(x + 4, lane - 1 + fontMetrics().ascent(), text);
    }
}

void TimeRuler::paintSelection(QPainter& painter, const TimeScale& scale, const Theme& theme) const {
    const auto& selection = model_.selection();
    const QRect band = selection ? scale.rect(*selection, 0, laneHeight()) : QRect();
    if (band.isEmpty())
        return;
    const QString text = durationText(selection->length());
    const int textWidth = fontMetrics().horizontalAdvance(text) + 10;
    painter.fillRect(band, theme.accent);
    painter.fillRect(band.translated(0, band.height()), withAlpha(theme.accent, 36));
    QRect label = band;
    if (band.width() < textWidth) {
        label.setWidth(textWidth);
        label.moveLeft(band.right() + textWidth < width() ? band.right() + 1 : band.left() - textWidth);
        painter.fillRect(label, theme.panel);
    }
    painter.setPen(label == band ? inkOn(theme.accent) : theme.text);
    painter.drawText(label, Qt::AlignCenter, text);
}

} // namespace weft
