#include "views/control_flow/thread_rows.hpp"

#include "views/common/advice.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"

namespace weft {

using namespace std::chrono_literals;

ThreadRows::ThreadRows(TraceModel& model)
    : model_(model), arrows_(model, *this), activityRequest_(model.requests(), [this] { return askActivity(); }),
      arrangement_(model.requests(), [this] { return arrange(); }) {
    connect(&model, &TraceModel::catalogChanged, this, [this] {
        activityRequest_.refresh();
        arrangement_.refresh();
    });
    connect(&model, &TraceModel::rowOptionsChanged, this, [this] {
        kept_ = ThreadId::None;
        if (!activity_ || !needsActivity())
            activityRequest_.restart();
        arrangement_.restart();
    });
    connect(&model, &TraceModel::pathChanged, this, [this] { arrangement_.restart(); });
    connect(&model.filter(), &EventFilter::matchesChanged, this, [this] {
        if (model_.rowOptions().onlyMatching)
            arrangement_.refresh();
    });
    // Rows must not move away under the pointer in the middle of a zoom.
    connect(&model, &TraceModel::visibleRangeChanged, this, [this] {
        if (needsActivity())
            activityRequest_.restart(250ms);
    });
    connect(&model, &TraceModel::inspectionChanged, this, [this] {
        const ThreadRow* thread = model_.threadRow(model_.currentThread());
        if (thread && thread->kind != ThreadKind::Idle && !indexOf(RowKey::of(thread->id))) {
            kept_ = thread->id;
            arrangement_.restart();
        }
    });
}

bool ThreadRows::needsActivity() const {
    return model_.rowOptions().hideIdle || model_.rowOptions().order == RowOrder::ActivityInView;
}

Ticket ThreadRows::askActivity() {
    if (!needsActivity() || !model_.hasEvents()) {
        activity_.reset();
        return {};
    }
    return requestThreadActivity(
        model_.scheduler(), model_.visibleRange(), [this](std::vector<ThreadActivity> activity) {
            activity_ = std::make_shared<const std::vector<ThreadActivity>>(std::move(activity));
            arrangement_.refresh();
        });
}

Ticket ThreadRows::arrange() {
    TreeInput input{model_.catalog(), model_.rowOptions(), activity_, nullptr, {}, kept_};
    if (input.options.onlyMatching && model_.filter().search()) {
        const auto& threads = model_.filter().progress().threads;
        input.matching = threads ? threads : std::make_shared<std::vector<ThreadId>>();
    }
    for (const PathSegment& segment : model_.path())
        input.gathered.push_back(segment.thread);
    return runInBackground([input = std::move(input)] { return arrangeThreads(input); },
                           [this](ThreadTree tree) {
                               tree_ = std::move(tree);
                               Q_EMIT rowsChanged();
                               model_.changeRows([this](RowOptions& options) {
                                   for (const RowKey row : tree_.opened)
                                       options.open[row] = true;
                               });
                           });
}

RowLabel ThreadRows::label(const GraphRow& row) const {
    const std::vector<std::string>& hosts = model_.catalog()->hosts;
    if (row.isHeading) {
        if (row.key.part == 0)
            return {hosts[row.key.owner].empty() ? "Host" : "Host " + displayText(hosts[row.key.owner])};
        return {QString("Container %1").arg(row.key.part)};
    }
    if (row.key.kind == RowKind::UserCalls)
        return {row.key.part == 0 ? "Calls" : ""};
    const ThreadRow* thread = model_.threadRow(threadOf(row.key));
    if (!thread)
        return {};
    QString title = thread->name.empty() ? "(unnamed)" : displayText(thread->name);
    if (hosts.size() > 1)
        title += " @" + displayText(hosts[raw(thread->host)]);
    return {title, QString::number(thread->tid), processOf(*thread)};
}

QString ThreadRows::describe(const GraphRow& row, const QPalette& palette) const {
    const ThreadRow* thread = row.isHeading ? nullptr : model_.threadRow(threadOf(row.key));
    if (!thread)
        return plainTooltip(label(row).title);
    DetailsPage page(palette);
    page.heading(threadTitle(thread->name, thread->tid).toHtmlEscaped());
    if (thread->pid)
        page.row("Process", QString::number(*thread->pid));
    if (thread->ppid)
        page.row("Parent", QString::number(*thread->ppid));
    if (thread->pidNamespace)
        page.row("Container", QString::number(*thread->pidNamespace));
    if (thread->vtid)
        page.row("TID there", QString::number(*thread->vtid));
    if (!thread->earlierNames.empty())
        page.row("Named before", htmlText(thread->earlierNames.back()));
    if (model_.summary().recorded[raw(Topic::Switches)])
        page.row("CPU time", durationText(thread->cpuTime));
    return page.compactHtml();
}

std::optional<RowKey> ThreadRows::currentKey() const {
    const std::optional<RowKey> row = model_.currentRow();
    if (row && threadOf(*row) != ThreadId::None)
        return row;
    const ThreadId thread = model_.currentThread();
    return thread == ThreadId::None ? std::nullopt : std::optional(RowKey::of(thread));
}

std::optional<std::size_t> ThreadRows::indexOf(RowKey key) const {
    const std::uint32_t thread = raw(threadOf(key));
    if (thread >= tree_.indexOfThread.size() || tree_.indexOfThread[thread] == ThreadTree::unlisted)
        return {};
    const std::size_t index = tree_.indexOfThread[thread] + (key.kind == RowKind::UserCalls ? key.part + 1 : 0);
    return index < tree_.rows.size() && tree_.rows[index].key == key ? std::optional(index) : std::nullopt;
}

QString ThreadRows::whyEmpty() const {
    const std::vector<ThreadRow>& threads = model_.catalog()->threads;
    const RowOptions& options = model_.rowOptions();
    if (std::any_of(threads.begin(), threads.end(),
                    [](const ThreadRow& row) { return row.kind != ThreadKind::Idle; })) {
        if (!options.find.empty())
            return "No thread has the name or number “" + htmlText(options.find) + "”.";
        if (options.onlyMatching && model_.filter().search() && model_.filter().progress().matches == 0)
            return model_.filter().isSearching() ? "Searching…" : "No event matches the filter.";
        if (options.onlyMatching || options.hideIdle || !options.hidden.empty())
            return "All threads are hidden. <b>Rows ▸ Show All Rows</b> brings them back.";
        return {};
    }
    if (model_.isReading())
        return {};
    return "<b>No threads to show</b><br>" + recordingAdviceHtml(model_.summary(), {Topic::Switches});
}

void ThreadRows::viewChanged(const GraphGeometry& geometry) {
    arrows_.viewChanged(geometry.scale);
}

void ThreadRows::paintOverlay(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const {
    arrows_.paint(painter, geometry, theme);
}

} // namespace weft
