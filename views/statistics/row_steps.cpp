#include "views/statistics/row_steps.hpp"

#include "core/analysis/statistics/event_groups.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/model/trace_model.hpp"

namespace weft {

namespace {

/// The threads of a row: itself, its process's, its descendants' too, or its container's.
std::vector<ThreadId> threadsOf(const RowCatalog& catalog, std::string_view table, const ThreadRow& first) {
    const auto descends = [&](const ThreadRow& thread) {
        ThreadId ancestor = thread.id;
        while (ancestor != ThreadId::None && ancestor != first.id)
            ancestor = catalog.threads[raw(ancestor)].treeParent;
        return ancestor == first.id;
    };
    std::vector<ThreadId> threads;
    for (const ThreadRow& thread : catalog.threads) {
        const bool belongs = table == "processes"      ? thread.treeParent == first.id && thread.pid == first.pid
                             : table == "process_tree" ? descends(thread)
                                                       : table == "containers" && thread.host == first.host &&
                                                             thread.vtid && thread.pidNamespace == first.pidNamespace;
        if (belongs || thread.id == first.id)
            threads.push_back(thread.id);
    }
    return threads;
}

class StepList {
public:
    StepList(TraceModel& model, Scope scope) : model_(model), scope_(std::move(scope)) {}

    void ofThreads(std::string_view table, const ThreadRow& thread) {
        const std::string& host = model_.catalog()->hosts[raw(thread.host)];
        scope_.threads = threadsOf(*model_.catalog(), table, thread);
        statistics("Its System &Calls", "syscalls");
        statistics("Its Event &Types", "event_types");
        if (table != "threads")
            statistics("Its T&hreads", "threads");
        latencies("Its &Wake-up Latencies", SpanKind::Wakeup);
        latencies("Its Time&slices", SpanKind::Timeslice);
        if (table == "threads")
            add("Wh&y Did It Take This Time?", [query = WhyQuery{thread.id, scope_.range}](TraceModel& model) {
                Q_EMIT AnalysisLinks::of(model).whyRequested(query);
            });
        scope_.threads.clear();
        if (table == "containers" && thread.pidNamespace)
            events(onHostFilter(model_, host, "pid_ns", *thread.pidNamespace));
        else if (table == "threads" || !thread.pid)
            events(onHostFilter(model_, host, "tid", thread.tid));
        else
            events(onHostFilter(model_, host, "pid", *thread.pid));
    }

    void ofCpu(CpuId cpu) {
        scope_.cpu = cpu;
        statistics("Its T&hreads", "threads");
        statistics("Its &IRQs", "irqs");
        latencies("Its &Wake-up Latencies", SpanKind::Wakeup);
        events({});
    }

    void ofName(const FigureTable& table, std::uint32_t row) {
        const std::string& name =
            (table.name == "functions" ? *table.find("address") : table.columns.front()).texts[row];
        const auto spans = [&](SpanKind kind, const std::string& filter) {
            latencies("Its &Longest Cases", kind, name);
            if (!filter.empty())
                events(filter);
        };
        const auto inMode = [&](const std::string& mode) {
            return "mode == " + mode + " && submode == " + filterValue(name);
        };
        if (table.name == "syscalls")
            spans(SpanKind::Syscall, inMode("syscall"));
        else if (table.name == "irqs")
            spans(SpanKind::Irq, inMode("irq"));
        else if (table.name == "softirqs")
            spans(SpanKind::SoftIrq, inMode("softirq"));
        else if (table.name == "disks")
            spans(SpanKind::Disk, "name ~ \"block.*rq_\"");
        else if (table.name == "functions")
            spans(SpanKind::UserCall, {});
        else if (table.name == "event_types")
            events("name == " + filterValue(name));
        else if (table.name == "files" && !name.empty())
            events(filterValue(name), "Events That &Name It");
    }

    /// Those that match `filter`, within the scope as far as a filter can tell it.
    void events(std::string filter, const QString& text = "Its &Events") {
        const RowCatalog& catalog = *model_.catalog();
        if (const ThreadRow* thread = scope_.threads.size() == 1 ? model_.threadRow(scope_.threads.front()) : nullptr)
            filter = bothFilters(filter, onHostFilter(model_, catalog.hosts[raw(thread->host)], "tid", thread->tid));
        if (scope_.cpu != CpuId::None)
            filter = bothFilters(
                filter, onHostFilter(model_, catalog.hosts[raw(hostOf(scope_.cpu))], "cpu", *numberOf(scope_.cpu)));
        add(text, [filter, range = scope_.range](TraceModel& model) {
            model.filter().set({});
            model.narrowFilter(filter);
            if (!model.cursor() || !range.contains(model.cursor()->time))
                model.setCursor({model.withinTrace(range).begin});
            Q_EMIT model.viewRequested("events");
        });
    }

    std::vector<RowStep> steps;

private:
    void add(const QString& text, std::function<void(TraceModel&)> take) {
        steps.push_back({text, [&model = model_, take = std::move(take)] { take(model); }});
    }

    void statistics(const QString& text, const QString& table) {
        add(text, [scope = scope_, table](TraceModel& model) {
            Q_EMIT AnalysisLinks::of(model).statisticsRequested(scope, table);
        });
    }

    void latencies(const QString& text, SpanKind kind, const std::string& name = {}) {
        add(text, [query = LatencyQuery{kind, scope_, name}](TraceModel& model) {
            Q_EMIT AnalysisLinks::of(model).latenciesRequested(query);
        });
    }

    TraceModel& model_;
    Scope scope_;
};

} // namespace

std::vector<RowStep> stepsFrom(TraceModel& model, const FigureTable& table, std::uint32_t row, const Scope& scope) {
    StepList list(model, scope);
    const RowSubject subject = table.subjects[row];
    if (const ThreadRow* thread = model.threadRow(subject.thread))
        list.ofThreads(table.name, *thread);
    else if (subject.cpu != CpuId::None)
        list.ofCpu(subject.cpu);
    else if (table.name == "groups")
        list.events(bothFilters(model.filter().filter().text(), groupFilter(table, row)));
    else if (subject.thread == ThreadId::None)
        list.ofName(table, row);
    return std::move(list.steps);
}

} // namespace weft
