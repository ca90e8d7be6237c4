#include "views/control_flow/flow_arrows.hpp"

#include "views/time_graph/row_pictures.hpp"

#include <QPainter>

namespace weft {

namespace {

/// With less room than this for each, arrows become a curtain that hides the rows.
constexpr std::size_t pixelsPerArrow = 14;
/// The inspector is painted first, with the processor to itself.
constexpr std::chrono::milliseconds afterNextFrame{8};

void paintArrow(QPainter& painter, QPoint from, QPoint to, const QColor& colour) {
    constexpr double headLength = 6;
    constexpr double headAngle = 24;
    const QPointF centre(0.5, 0.5);
    const QLineF back(to + centre, from + centre);
    if (from == to)
        return;
    painter.setRenderHint(QPainter::Antialiasing, from.x() != to.x());
    painter.setPen(QPen(colour, 1));
    painter.drawLine(back);
    const auto barb = [&](double angle) {
        return back.p1() + QLineF::fromPolar(headLength, back.angle() + angle).p2();
    };
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawConvexPolygon(QPolygonF({back.p1(), barb(headAngle), barb(-headAngle)}));
}

} // namespace

FlowArrows::FlowArrows(TraceModel& model, RowProvider& rows)
    : model_(model), rows_(rows), request_(model.requests(), [this] { return ask(); }) {
    QObject::connect(&model, &TraceModel::inspectionChanged, &rows, [this] { request_.refresh(afterNextFrame); });
}

void FlowArrows::viewChanged(const TimeScale& scale) {
    width_ = scale.width;
    request_.restart(pauseInGesture);
}

Ticket FlowArrows::ask() {
    ArrowQuery query{model_.visibleRange(), width_, model_.currentThread()};
    if (model_.axis().showHandovers) {
        const std::optional<RowKey> current = model_.currentRow();
        const bool isOnCpu = current && current->kind == RowKind::Cpu;
        for (const RowKey cpu : isOnCpu ? std::vector{*current} : rowsOfKind(*model_.catalog(), RowKind::Cpu))
            query.cpus.push_back(CpuId{cpu.owner});
    }
    const auto take = [this](Arrows arrows) {
        const auto isEmpty = [](const Arrows& some) { return some.wakeups.empty() && some.handovers.empty(); };
        if (isEmpty(arrows) && isEmpty(arrows_))
            return;
        arrows_ = std::move(arrows);
        Q_EMIT rows_.overlayChanged();
    };
    if (model_.hasEvents() && (query.thread != ThreadId::None || !query.cpus.empty()))
        return requestArrows(model_.scheduler(), std::move(query), take);
    take({});
    return {};
}

std::optional<QPoint> FlowArrows::pointOf(ThreadId thread, Timestamp time, const GraphGeometry& geometry) const {
    const std::optional<std::size_t> index = rows_.indexOf(RowKey::of(thread));
    return index ? std::optional(QPoint(geometry.scale.x(time), geometry.middle(*index))) : std::nullopt;
}

void FlowArrows::paintWakeup(QPainter& painter, const Wakeup& wakeup, const GraphGeometry& geometry,
                             const QColor& colour) const {
    const std::optional<QPoint> to = pointOf(wakeup.woken, wakeup.runnable, geometry);
    if (!to)
        return;
    // A handler has no row here, so its arrow comes from just above.
    const std::optional<QPoint> from = pointOf(wakeup.waker, wakeup.sent, geometry);
    const QPoint start = from.value_or(QPoint(to->x(), to->y() - geometry.rowHeight * 3 / 4));
    paintArrow(painter, start, *to, colour);
    painter.drawEllipse(QPointF(start) + QPointF(0.5, 0.5), 2, 2);
}

void FlowArrows::paint(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const {
    painter.save();
    const auto room = static_cast<std::size_t>(geometry.scale.width) / pixelsPerArrow;
    // Handovers were asked for, so too many of them are thinned out and not left out.
    const std::size_t stride = arrows_.handovers.size() / (3 * room + 1) + 1;
    for (std::size_t i = 0; i < arrows_.handovers.size(); i += stride) {
        const Handover& handover = arrows_.handovers[i];
        const auto from = pointOf(handover.from, handover.left, geometry);
        const auto to = pointOf(handover.to, handover.arrived, geometry);
        if (from && to)
            paintArrow(painter, *from, *to, withAlpha(theme.bookmark, stride > 1 ? 110 : 220));
    }
    if (arrows_.wakeups.size() <= room) {
        for (const Wakeup& wakeup : arrows_.wakeups)
            paintWakeup(painter, wakeup, geometry, withAlpha(theme.text, 130));
    }
    if (const auto& inspection = model_.inspection(); inspection && inspection->wakeup)
        paintWakeup(painter, *inspection->wakeup, geometry, theme.text);
    paintPath(painter, geometry, theme);
    painter.restore();
}

void FlowArrows::paintPath(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const {
    const TimeRange visible = geometry.scale.range;
    const std::vector<PathSegment>& path = model_.path();
    auto segment = std::partition_point(path.begin(), path.end(),
                                        [&](const PathSegment& some) { return some.range.end < visible.begin; });
    std::optional<QPoint> last;
    for (; segment != path.end() && segment->range.begin <= visible.end; ++segment) {
        const auto from = pointOf(segment->thread, segment->range.begin, geometry);
        const auto to = pointOf(segment->thread, segment->range.end, geometry);
        if (!from || !to || (last && last->x() == to->x()))
            continue;
        const QPoint lift(0, geometry.rowHeight / 2 - 1);
        if (last)
            painter.fillRect(QRect::span(QPoint(from->x(), last->y()) - lift, *from - lift), theme.error);
        painter.fillRect(QRect::span(*from - lift, *to - lift + QPoint(0, 2)), theme.error);
        last = to;
    }
}

} // namespace weft
