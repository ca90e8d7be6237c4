#include "views/model/trace_model.hpp"

#include "core/base/time_text.hpp"
#include "views/common/text.hpp"

#include <cmath>

namespace weft {

using namespace std::chrono_literals;

namespace {

constexpr Duration shortestRange = 20ns;
constexpr qint64 pauseBetweenGesturesMs = 800;
constexpr std::size_t mostPlaces = 200;

Duration scaled(Duration duration, double factor) {
    return Duration(std::llround(std::clamp(static_cast<double>(duration.count()) * factor, -2e18, 2e18)));
}

} // namespace

TraceModel::TraceModel(const OpenOptions& options)
    : paths_(options.paths), catalogRequest_(requests_, [this] { return askCatalog(); }),
      summaryRequest_(requests_, [this] { return askSummary(); }),
      inspectionRequest_(
          requests_, [this] { return askInspection(); }, [this](const std::string&) { takeInspection({}); }),
      namesRequest_(requests_, [this] { return askFunctionNames(); }),
      scheduler_(
          options,
          [this](std::function<void()> call) {
              QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
          },
          [this](const TraceStatus& status) { takeStatus(status); },
          // A search is the only owner of a ticket that no Request holds.
          [this](const std::string& sentence) { takeSearchFailure(sentence); }),
      filter_(scheduler_), work_(scheduler_, requests_) {
    connect(&work_, &SavedWork::problem, this, &TraceModel::problem);
    connect(&filter_, &EventFilter::changed, this, [this] { takeSearchFailure({}); });
}

TraceModel::~TraceModel() = default;

bool TraceModel::settled() const {
    const bool isSearching = filter_.isSearching() && searchFailure_.empty();
    return status_.phase == Phase::Failed || (!isReading() && !requests_.busy() && !isSearching && !work_.busy());
}

std::string TraceModel::sharedFailure() const {
    return searchFailure_.empty() ? requests_.failureOf(nullptr) : searchFailure_;
}

void TraceModel::takeSearchFailure(const std::string& sentence) {
    if (std::exchange(searchFailure_, sentence) != sentence)
        Q_EMIT requests_.failuresChanged();
}

bool TraceModel::isDescribed() const {
    return !isReading() && !catalogRequest_.busy() && !summaryRequest_.busy();
}

TimeRange TraceModel::extent() const {
    TimeRange all = (isReading() && status_.expected ? status_.expected : status_.read).value_or(TimeRange{});
    if (status_.read)
        all.begin = status_.read->begin;
    all.end = std::max(all.end, all.begin + shortestRange);
    return all;
}

TimeRange TraceModel::withinTrace(TimeRange range) const {
    const TimeRange all = extent();
    return {std::clamp(range.begin, all.begin, all.end), std::clamp(range.end, all.begin, all.end)};
}

const ThreadRow* TraceModel::threadRow(ThreadId thread) const {
    return raw(thread) < catalog_->threads.size() ? &catalog_->threads[raw(thread)] : nullptr;
}

void TraceModel::takeStatus(const TraceStatus& status) {
    const TimeRange shown = visibleRange();
    const bool grew = status.events != status_.events || status.phase != status_.phase;
    const bool cursorWasUnread = cursor_ && (!status_.read || cursor_->time >= status_.read->end);
    status_ = status;
    if (grew && status_.phase != Phase::Failed) {
        // Rows that change places ten times a second cannot be read.
        const auto delay = isReading() && !catalog_->threads.empty() ? 600ms : 0ms;
        catalogRequest_.refresh(delay);
        summaryRequest_.refresh(delay);
        if (cursorWasUnread || !isReading())
            inspectionRequest_.refresh();
        if (range_ && !isReading())
            applyExactRange(*range_);
        takeSearchFailure({});
        filter_.update();
        Q_EMIT dataChanged();
    }
    if (shown != visibleRange())
        Q_EMIT visibleRangeChanged();
    Q_EMIT statusChanged();
}

Ticket TraceModel::askCatalog() {
    return requestRowCatalog(scheduler_, [this](std::shared_ptr<const RowCatalog> catalog) {
        catalog_ = std::move(catalog);
        const auto& threads = catalog_->threads;
        if (std::any_of(threads.begin(), threads.end(), [](const ThreadRow& thread) { return thread.callDepth > 0; }))
            namesRequest_.refresh();
        Q_EMIT catalogChanged();
    });
}

Ticket TraceModel::askSummary() {
    return requestSummary(scheduler_, [this](TraceSummary summary) {
        summary_ = std::move(summary);
        Q_EMIT summaryChanged();
    });
}

Ticket TraceModel::askFunctionNames() {
    return requestFunctionNames(scheduler_, symbolPaths_, [this](std::shared_ptr<const FunctionNames> names) {
        functionNames_ = std::move(names);
        Q_EMIT functionNamesChanged();
    });
}

std::string TraceModel::labelOf(const Slice& slice) const {
    return slice.state == RowState::Call ? functionNames_->nameOf(slice.label) : slice.label;
}

void TraceModel::addSymbolPath(const std::filesystem::path& path) {
    std::erase(symbolPaths_, path);
    symbolPaths_.push_back(path);
    namesRequest_.restart();
    Q_EMIT symbolPathsChanged();
}

void TraceModel::narrowFilter(const std::string& condition) {
    try {
        filter_.set(Filter::parse(bothFilters(filter_.filter().text(), condition)));
    } catch (const FilterError& error) {
        Q_EMIT notice(displayText(error.what()));
    }
}

std::optional<InspectionQuery> TraceModel::inspectionQuery() const {
    if (!cursor_ || !status_.read || (isReading() && cursor_->time > status_.read->end))
        return {};
    InspectionQuery query{cursor_->time, cursor_->row};
    if (cursor_->event)
        query.moment = *cursor_->event;
    return query;
}

void TraceModel::takeInspection(std::optional<Inspection> inspection) {
    inspection_ = std::move(inspection);
    Q_EMIT inspectionChanged();
}

Ticket TraceModel::askInspection() {
    if (const auto query = inspectionQuery())
        return requestInspection(scheduler_, *query,
                                 [this](Inspection inspection) { takeInspection(std::move(inspection)); });
    takeInspection({});
    return {};
}

TimeRange TraceModel::visibleRange() const {
    return range_.value_or(extent());
}

void TraceModel::applyRange(TimeRange range) {
    const TimeRange all = extent();
    const Duration length = std::max(range.length(), shortestRange);
    std::optional<TimeRange> next;
    if (length < all.length()) {
        const Timestamp begin = std::clamp(range.begin, all.begin, all.end - length);
        next = TimeRange{begin, begin + length};
    }
    if (std::exchange(range_, next) != next)
        Q_EMIT visibleRangeChanged();
}

void TraceModel::applyExactRange(TimeRange range) {
    // While the trace is read its end is a guess, which must not cut a range that was asked for.
    if (isReading() && range.end > extent().end) {
        range_ = {range.begin, std::max(range.end, range.begin + shortestRange)};
        Q_EMIT visibleRangeChanged();
    } else {
        applyRange(withinTrace(range));
    }
}

void TraceModel::setVisibleRange(TimeRange range) {
    if (!sinceGesture_.isValid() || sinceGesture_.hasExpired(pauseBetweenGesturesMs))
        rememberPlace();
    sinceGesture_.start();
    applyRange(range);
}

void TraceModel::zoom(double factor) {
    const TimeRange range = visibleRange();
    double share = pointer_.value_or(0.5);
    if (!pointer_ && cursor_ && range.contains(cursor_->time))
        share =
            static_cast<double>((cursor_->time - range.begin).count()) / static_cast<double>(range.length().count());
    const Duration length = std::clamp(scaled(range.length(), factor), shortestRange, extent().length());
    const Timestamp begin = range.begin + scaled(range.length() - length, share);
    setVisibleRange({begin, begin + length});
}

void TraceModel::pan(double share) {
    const TimeRange range = visibleRange();
    const Duration shift = scaled(range.length(), share);
    setVisibleRange({range.begin + shift, range.end + shift});
}

void TraceModel::showRange(TimeRange range) {
    rememberPlace();
    applyExactRange(range);
}

void TraceModel::zoomTo(TimeRange range) {
    const Duration margin = std::max(range.length() / 8, shortestRange / 2);
    showRange({range.begin - margin, range.end + margin});
}

void TraceModel::setCursor(Cursor cursor) {
    if (const TimeRange range = visibleRange(); !range.contains(cursor.time) && !showsAll()) {
        const Timestamp begin = cursor.time - range.length() / 2;
        applyRange({begin, begin + range.length()});
    }
    cursor_ = cursor;
    inspectionRequest_.restart();
    Q_EMIT cursorChanged();
}

void TraceModel::goTo(Cursor cursor) {
    rememberPlace();
    setCursor(cursor);
}

void TraceModel::goToSpan(TimeRange range, std::optional<RowKey> row) {
    zoomTo(range);
    setSelection(range);
    setCursor({range.begin, {}, row});
}

void TraceModel::setSelection(std::optional<TimeRange> selection) {
    if (std::exchange(selection_, selection) != selection)
        Q_EMIT selectionChanged();
}

std::optional<RowKey> TraceModel::currentRow() const {
    if (cursor_ && cursor_->row)
        return cursor_->row;
    if (inspection_ && inspection_->thread)
        return RowKey::of(inspection_->thread->id);
    return {};
}

ThreadId TraceModel::currentThread() const {
    const std::optional<RowKey> row = currentRow();
    if (row && row->kind == RowKind::Cpu && inspection_ && inspection_->thread)
        return inspection_->thread->id;
    return row ? threadOf(*row) : ThreadId::None;
}

void TraceModel::rememberPlace() {
    sinceGesture_.invalidate();
    const Place here{range_, cursor_};
    if (back_.empty() || back_.back() != here)
        back_.push_back(here);
    if (back_.size() > mostPlaces)
        back_.erase(back_.begin());
    forward_.clear();
    Q_EMIT placesChanged();
}

void TraceModel::travel(std::vector<Place>& from, std::vector<Place>& to) {
    const Place here{range_, cursor_};
    while (!from.empty() && from.back() == here)
        from.pop_back();
    if (!from.empty()) {
        to.push_back(here);
        range_ = from.back().range;
        cursor_ = from.back().cursor;
        from.pop_back();
        sinceGesture_.invalidate();
        inspectionRequest_.restart();
        Q_EMIT visibleRangeChanged();
        Q_EMIT cursorChanged();
    }
    Q_EMIT placesChanged();
}

void TraceModel::changeRows(const std::function<void(RowOptions&)>& change) {
    const RowOptions before = rowOptions_;
    change(rowOptions_);
    if (rowOptions_ != before)
        Q_EMIT rowOptionsChanged();
}

void TraceModel::changeAxis(const std::function<void(AxisOptions&)>& change) {
    const AxisOptions before = axis_;
    change(axis_);
    if (axis_ != before)
        Q_EMIT axisChanged();
}

QString TraceModel::timeText(Timestamp time) const {
    if (axis_.wallClock)
        return QString::fromStdString(status_.clockIsWallTime ? formatClock(time) : formatSeconds(time));
    const Duration offset = time - extent().begin;
    return (offset < 0ns ? "-" : "+") + QString::fromStdString(formatSeconds(Timestamp(abs(offset)))) + " s";
}

void TraceModel::setPath(std::vector<PathSegment> path) {
    if (path.empty() && path_.empty())
        return;
    path_ = std::move(path);
    Q_EMIT pathChanged();
}

std::string onHostFilter(const TraceModel& model, const std::string& host, const char* subject, std::int64_t number) {
    const std::string test = subject + (" == " + std::to_string(number));
    return model.catalog()->hosts.size() > 1 ? bothFilters("host == " + filterValue(host), test) : test;
}

} // namespace weft
