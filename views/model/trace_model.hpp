#pragma once

#include "core/queries/inspection.hpp"
#include "core/queries/rows.hpp"
#include "core/queries/summary.hpp"
#include "core/queries/symbols.hpp"
#include "views/model/event_filter.hpp"
#include "views/model/request.hpp"
#include "views/model/row_options.hpp"
#include "views/model/saved_work.hpp"

#include <QElapsedTimer>
#include <QObject>
#include <QPoint>

namespace weft {

struct Cursor {
    Timestamp time;
    /// Set if it is on one exact event, which matters where several share a time.
    std::optional<Position> event;
    std::optional<RowKey> row;

    bool operator==(const Cursor&) const = default;
};

/// A stretch of one thread on a path that is drawn over the control flow.
struct PathSegment {
    ThreadId thread = ThreadId::None;
    TimeRange range;
};

/// How the time axis is drawn.
struct AxisOptions {
    bool wallClock = false;
    bool showHandovers = false;
    /// Of the column of names, left of the axis.
    int nameWidth = 220;

    bool operator==(const AxisOptions&) const = default;
};

/// One open set of traces, and all that the views of its tab share. Views talk to it and never to each other.
class TraceModel : public QObject {
    Q_OBJECT

public:
    explicit TraceModel(const OpenOptions& options);
    ~TraceModel() override;

    Scheduler& scheduler() { return scheduler_; }
    RequestTracker& requests() { return requests_; }
    /// Whether the trace is read and every view has its answer.
    bool settled() const;
    /// Why a result is missing that the timelines or several views show, or empty.
    std::string sharedFailure() const;
    /// The same of any result.
    std::string failure() const { return searchFailure_.empty() ? requests_.failure() : searchFailure_; }

    // What is known of the trace so far.
    const std::vector<std::filesystem::path>& paths() const { return paths_; }
    const TraceStatus& status() const { return status_; }
    bool isReading() const { return status_.phase == Phase::Reading; }
    bool hasEvents() const { return status_.read.has_value(); }
    /// All the time that can be shown, read or not. Never empty.
    TimeRange extent() const;
    TimeRange withinTrace(TimeRange range) const;
    const TraceSummary& summary() const { return summary_; }
    /// Never null.
    const std::shared_ptr<const RowCatalog>& catalog() const { return catalog_; }
    /// Null if the catalog does not have it yet.
    const ThreadRow* threadRow(ThreadId thread) const;
    /// Whether catalog() and summary() are final.
    bool isDescribed() const;

    // The visible range.
    TimeRange visibleRange() const;
    bool showsAll() const { return !range_; }
    /// A step of a gesture. A run of them counts as one visited place.
    void setVisibleRange(TimeRange range);
    /// Scales the range around the pointer, or else the cursor. A factor below 1 zooms in.
    void zoom(double factor);
    /// By a share of the visible range.
    void pan(double share);
    /// Where the pointer is on the axis, from 0 to 1.
    void setPointer(std::optional<double> share) { pointer_ = share; }
    /// Shows exactly `range`, as a new place.
    void showRange(TimeRange range);
    /// Shows `range` with a margin, as a new place.
    void zoomTo(TimeRange range);
    void showAll() { showRange(extent()); }

    // The cursor and the selection.
    const std::optional<Cursor>& cursor() const { return cursor_; }
    /// Also scrolls to it if it is out of sight.
    void setCursor(Cursor cursor);
    /// The same, as a new place that Back returns from.
    void goTo(Cursor cursor);
    /// Goes to the start of something that lasts, selects it and zooms to it.
    void goToSpan(TimeRange range, std::optional<RowKey> row);
    const std::optional<TimeRange>& selection() const { return selection_; }
    void setSelection(std::optional<TimeRange> selection);
    /// The state at the cursor; it follows the cursor by a few milliseconds.
    const std::optional<Inspection>& inspection() const { return inspection_; }
    /// Whether inspection() has caught up with the cursor.
    bool isInspected() const { return !inspectionRequest_.busy(); }
    /// Asks for the state at the cursor. Empty without a cursor, or while its time has not been read.
    std::optional<InspectionQuery> inspectionQuery() const;
    /// The cursor's row, or else that of the thread of its event.
    std::optional<RowKey> currentRow() const;
    /// The thread of the current row, or the one that runs on it if it is a CPU.
    ThreadId currentThread() const;

    // Visited places.
    bool canGoBack() const { return !back_.empty(); }
    bool canGoForward() const { return !forward_.empty(); }
    void goBack() { travel(back_, forward_); }
    void goForward() { travel(forward_, back_); }

    const RowOptions& rowOptions() const { return rowOptions_; }
    void changeRows(const std::function<void(RowOptions&)>& change);
    const AxisOptions& axis() const { return axis_; }
    void changeAxis(const std::function<void(AxisOptions&)>& change);
    /// As the ruler counts, and in a form that can be typed back in.
    QString timeText(Timestamp time) const;

    EventFilter& filter() { return filter_; }
    const EventFilter& filter() const { return filter_; }
    /// Adds a condition to the filter, or says why that cannot be done.
    void narrowFilter(const std::string& condition);
    SavedWork& work() { return work_; }
    const SavedWork& work() const { return work_; }

    // The names of user-space functions.
    /// Never null.
    const std::shared_ptr<const FunctionNames>& functionNames() const { return functionNames_; }
    /// A slice's label, with a function's name where symbols tell it.
    std::string labelOf(const Slice& slice) const;
    const std::vector<std::filesystem::path>& symbolPaths() const { return symbolPaths_; }
    void addSymbolPath(const std::filesystem::path& path);

    /// Segments in time order. The control flow draws them, with their threads brought together at its top.
    const std::vector<PathSegment>& path() const { return path_; }
    void setPath(std::vector<PathSegment> path);

Q_SIGNALS:
    void statusChanged();
    /// More of the trace can be asked for, or all of it.
    void dataChanged();
    void catalogChanged();
    void summaryChanged();
    void visibleRangeChanged();
    void cursorChanged();
    void selectionChanged();
    void inspectionChanged();
    void placesChanged();
    void rowOptionsChanged();
    void axisChanged();
    void pathChanged();
    void symbolPathsChanged();
    void functionNamesChanged();

    // What views ask of the window.
    /// A sentence for the status bar.
    void notice(const QString& sentence);
    /// A sentence that stays in sight until it is dismissed.
    void problem(const QString& sentence);
    /// Runs the menu command with this name.
    void commandRequested(const QString& name);
    /// Brings the view with this name to the front.
    void viewRequested(const QString& name);
    /// Shows the commands for the slice or row at the cursor.
    void rowMenuRequested(QPoint globalPosition);

private:
    struct Place {
        std::optional<TimeRange> range;
        std::optional<Cursor> cursor;

        bool operator==(const Place&) const = default;
    };

    void takeStatus(const TraceStatus& status);
    void takeSearchFailure(const std::string& sentence);
    void takeInspection(std::optional<Inspection> inspection);
    Ticket askCatalog();
    Ticket askSummary();
    Ticket askInspection();
    Ticket askFunctionNames();
    /// Keeps its length, and moves it into the trace.
    void applyRange(TimeRange range);
    /// Cuts off what lies outside the trace.
    void applyExactRange(TimeRange range);
    void rememberPlace();
    void travel(std::vector<Place>& from, std::vector<Place>& to);

    std::vector<std::filesystem::path> paths_;
    TraceStatus status_;
    TraceSummary summary_;
    std::shared_ptr<const RowCatalog> catalog_ = std::make_shared<RowCatalog>();
    /// Empty while the view follows the whole trace.
    std::optional<TimeRange> range_;
    std::optional<double> pointer_;
    std::optional<Cursor> cursor_;
    std::optional<TimeRange> selection_;
    std::optional<Inspection> inspection_;
    std::vector<Place> back_;
    std::vector<Place> forward_;
    QElapsedTimer sinceGesture_;
    RowOptions rowOptions_;
    AxisOptions axis_;
    std::vector<PathSegment> path_;
    std::vector<std::filesystem::path> symbolPaths_;
    std::shared_ptr<const FunctionNames> functionNames_ = std::make_shared<FunctionNames>();

    /// Why the filter's matches could not be counted, or empty.
    std::string searchFailure_;
    RequestTracker requests_;
    Refresher catalogRequest_;
    Refresher summaryRequest_;
    Refresher inspectionRequest_;
    Refresher namesRequest_;
    Scheduler scheduler_;
    EventFilter filter_;
    SavedWork work_;
};

/// A thread's own row for one of its calls; any other row itself.
constexpr RowKey mainRowOf(RowKey row) {
    return row.kind == RowKind::UserCalls ? RowKey::of(threadOf(row)) : row;
}

/// The number that gives a thread the colour of its process, as `Slice::value` does.
inline std::uint32_t processOf(const ThreadRow& thread) {
    return static_cast<std::uint32_t>(thread.pid.value_or(thread.tid));
}

/// The filter `subject == number`, on this host only if there are several.
std::string onHostFilter(const TraceModel& model, const std::string& host, const char* subject, std::int64_t number);

/// The cursor on an event, in the row of its thread.
template <class Event>
Cursor cursorAt(const Event& event) {
    return {event.time, event.position,
            event.thread == ThreadId::None ? std::nullopt : std::optional(RowKey::of(event.thread))};
}

} // namespace weft
