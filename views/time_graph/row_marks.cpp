#include "views/time_graph/row_marks.hpp"

#include <QPainter>

namespace weft {

namespace {

constexpr int logRadius = 4;

} // namespace

RowMarks::RowMarks(TraceModel& model, QObject& owner, std::function<MarkQuery()> inSight, std::function<void()> changed)
    : model_(model), inSight_(std::move(inSight)), changed_(std::move(changed)),
      matchRequest_(model.requests(), [this] { return askMatches(); }),
      logRequest_(model.requests(), [this] { return askLogs(); }) {
    QObject::connect(&model.filter(), &EventFilter::changed, &owner, [this] {
        matches_.clear();
        matchRequest_.restart();
        changed_();
    });
    QObject::connect(&model.filter(), &EventFilter::matchesChanged, &owner, [this] { matchRequest_.refresh(); });
}

void RowMarks::refresh() {
    matchRequest_.restart(pauseInGesture);
    logRequest_.restart(pauseInGesture);
}

Ticket RowMarks::askMatches() {
    const Search* search = model_.filter().search();
    MarkQuery query = search ? inSight_() : MarkQuery();
    if (query.rows.empty())
        return {};
    return search->requestMarks(std::move(query), [this](const MatchMarks& marks) {
        if (!marks.done && !matches_.empty() && !model_.filter().isSearching())
            return;
        const TimeScale scale{marks.query.range, 0, marks.query.width};
        matches_.clear();
        for (std::size_t i = 0; i < marks.rows.size(); ++i) {
            if (!marks.rows[i].empty())
                matches_[marks.query.rows[i]] = scale.runsOf(marks.rows[i]);
        }
        changed_();
    });
}

Ticket RowMarks::askLogs() {
    MarkQuery query = inSight_();
    std::erase_if(query.rows, [](RowKey row) { return row.kind != RowKind::Thread; });
    if (query.rows.empty())
        return {};
    // Marks closer than this would cover each other.
    query.width = std::max(1, query.width / logRadius);
    return requestLogMarks(model_.scheduler(), std::move(query), [this](std::vector<LogMark> marks) {
        if (marks.empty() && logs_.empty())
            return;
        logs_.clear();
        for (LogMark& mark : marks)
            logs_[RowKey::of(mark.thread)].push_back(std::move(mark));
        changed_();
    });
}

void RowMarks::paint(QPainter& painter, RowKey row, const TimeScale& scale, int top, int height,
                     const Theme& theme) const {
    if (const auto found = matches_.find(row); found != matches_.end()) {
        QList<QRect> ticks;
        for (const TimeRange& run : found->second) {
            if (const QRect rect = scale.rect(run, top, 4); !rect.isEmpty())
                ticks << (rect.width() < 3 ? QRect(rect.left() - 1, top, 3, rect.height()) : rect);
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.match);
        painter.drawRects(ticks);
    }
    const auto found = logs_.find(row);
    if (found == logs_.end())
        return;
    const QPolygonF diamond{
        {QPointF(0, -logRadius), QPointF(logRadius, 0), QPointF(0, logRadius), QPointF(-logRadius, 0)}};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::black);
    painter.setBrush(Qt::white);
    for (const LogMark& mark : found->second)
        painter.drawConvexPolygon(diamond.translated(scale.x(mark.time) + 0.5, top + height / 2.0));
    painter.setRenderHint(QPainter::Antialiasing, false);
}

const LogMark* RowMarks::logAt(RowKey row, int x, const TimeScale& scale) const {
    const auto found = logs_.find(row);
    if (found == logs_.end())
        return nullptr;
    const auto distance = [&](const LogMark& mark) { return std::abs(scale.x(mark.time) - x); };
    const LogMark& nearest = *std::min_element(found->second.begin(), found->second.end(),
                                               [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
    return distance(nearest) <= logRadius ? &nearest : nullptr;
}

} // namespace weft
