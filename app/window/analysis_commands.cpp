#include "app/window/analysis_commands.hpp"

#include "app/window/file_dialogs.hpp"
#include "app/window/trace_tab.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/latency/latency_view.hpp"
#include "views/statistics/statistics_view.hpp"

#include <QSaveFile>

namespace weft {

namespace {

bool hasThread(const TraceTab& tab) {
    const ThreadRow* thread = tab.model.threadRow(tab.model.currentThread());
    return thread && thread->kind != ThreadKind::Idle;
}

bool isOnCpuRow(const TraceTab& tab) {
    const std::optional<RowKey> row = tab.model.currentRow();
    return row && row->kind == RowKind::Cpu;
}

bool hasThreadOrCpu(const TraceTab& tab) {
    return hasThread(tab) || isOnCpuRow(tab);
}

void explainHere(TraceTab& tab) {
    TraceModel& model = tab.model;
    WhyQuery query{model.currentThread(), model.cursor()->time};
    if (model.selection() && model.selection()->contains(model.cursor()->time))
        query.when = *model.selection();
    Q_EMIT AnalysisLinks::of(model).whyRequested(query);
}

/// The current row's CPU or thread, in the selection or else in view.
Scope scopeHere(const TraceTab& tab) {
    const TraceModel& model = tab.model;
    Scope scope;
    if (model.selection() || !model.showsAll())
        scope.range = model.selection().value_or(model.visibleRange());
    if (isOnCpuRow(tab))
        scope.cpu = CpuId{model.currentRow()->owner};
    else
        scope.threads = {model.currentThread()};
    return scope;
}

template <class View>
Command exportCommand(const QString& name, const QString& text) {
    Command command{"export-" + name, "Analyse", text};
    command.run = [name](TraceTab& tab) {
        View& view = *tab.view<View>();
        if (view.visibleRegion().isEmpty())
            Q_EMIT tab.model.viewRequested(name);
        askWhereToSave(
            view, "Export Table", name, {"CSV table (*.csv)"}, [&view, &model = tab.model](const QString& path) {
                const std::string csv = view.csv();
                QSaveFile file(path);
                if (file.open(QIODevice::WriteOnly) && file.write(csv.data(), std::ssize(csv)) >= 0 && file.commit())
                    Q_EMIT model.notice("Saved " + path + '.');
                else
                    Q_EMIT model.problem("Could not write " + path + ": " + file.errorString() + '.');
            });
    };
    return command;
}

} // namespace

std::vector<Command> analysisCommands() {
    std::vector<Command> commands{
        {"why", "Analyse", "Wh&y?", "Y", "why", explainHere, hasThread},
        {"why-life", "Analyse", "Why, for the Thread's &Whole Life?", "Shift+Y", "",
         [](TraceTab& tab) { Q_EMIT AnalysisLinks::of(tab.model).whyRequested({tab.model.currentThread()}); },
         hasThread},
        {"row-statistics", "Analyse", "&Statistics of This Row", "", "",
         [](TraceTab& tab) {
             Q_EMIT AnalysisLinks::of(tab.model).statisticsRequested(scopeHere(tab),
                                                                     isOnCpuRow(tab) ? "threads" : "syscalls");
         },
         hasThreadOrCpu},
        {"row-latencies", "Analyse", "Wake-up &Latencies of This Row", "L", "",
         [](TraceTab& tab) {
             Q_EMIT AnalysisLinks::of(tab.model).latenciesRequested({SpanKind::Wakeup, scopeHere(tab)});
         },
         hasThreadOrCpu},
    };
    for (Command& command : commands)
        command.inRowMenu = true;
    commands.push_back(exportCommand<StatisticsView>("statistics", "&Export Statistics Table…"));
    commands.back().startsGroup = true;
    commands.push_back(exportCommand<LatencyView>("latencies", "Export Listed &Cases…"));
    return commands;
}

} // namespace weft
