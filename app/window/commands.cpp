#include "app/window/commands.hpp"

#include "app/window/analysis_commands.hpp"
#include "app/window/exports.hpp"
#include "app/window/file_dialogs.hpp"
#include "app/window/time_field.hpp"
#include "app/window/trace_tab.hpp"
#include "views/bookmarks/bookmark_actions.hpp"
#include "views/filter/filter_bar.hpp"
#include "views/time_graph/time_graph.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QClipboard>
#include <QGuiApplication>

namespace weft {

namespace {

using Commands = std::vector<Command>;

bool hasRow(const TraceTab& tab) {
    return tab.model.currentRow().has_value();
}

bool hasCursor(const TraceTab& tab) {
    return tab.model.cursor().has_value();
}

TimeGraph& currentGraph(const TraceTab& tab) {
    return tab.view<TimelinePanel>()->currentGraph();
}

Command inTimeline(Command command) {
    command.keysNeedTimeline = true;
    return command;
}

Command inRowMenu(Command command) {
    command.inRowMenu = true;
    return command;
}

Command startGroup(Command command) {
    command.startsGroup = true;
    return command;
}

Command axisSwitch(Command command, bool AxisOptions::*option) {
    command.run = [option](TraceTab& tab) {
        tab.model.changeAxis([option](AxisOptions& axis) { axis.*option = !(axis.*option); });
    };
    command.isChecked = [option](const TraceTab& tab) { return tab.model.axis().*option; };
    return command;
}

Command rowSwitch(Command command, bool RowOptions::*option) {
    command.run = [option](TraceTab& tab) {
        tab.model.changeRows([option](RowOptions& rows) { rows.*option = !(rows.*option); });
    };
    command.isChecked = [option](const TraceTab& tab) { return tab.model.rowOptions().*option; };
    return command;
}

template <class Choice>
Command rowChoice(Command command, Choice RowOptions::*option, Choice choice) {
    command.run = [=](TraceTab& tab) {
        tab.model.changeRows([=](RowOptions& rows) {
            rows.*option = choice;
            rows.moves.clear();
        });
    };
    command.isChecked = [=](const TraceTab& tab) { return tab.model.rowOptions().*option == choice; };
    return command;
}

Command onCurrentRow(Command command, void (*change)(RowOptions&, RowKey)) {
    command.run = [change](TraceTab& tab) {
        tab.model.changeRows([&](RowOptions& rows) { change(rows, mainRowOf(*tab.model.currentRow())); });
    };
    command.isEnabled = hasRow;
    return inRowMenu(command);
}

void locateProgram(TraceTab& tab) {
    askForPath(*tab.view<TimelinePanel>(), "Program or Library with Symbols", PathKind::File,
               [&tab](const std::filesystem::path& path) { tab.model.addSymbolPath(path); });
}

Commands fileCommands() {
    return {
        {"locate-program", "File", "&Locate Program for Function Names…", "", "", locateProgram},
        startGroup({"export-events", "File", "&Export Events…", "Ctrl+E", "", exportEvents}),
        {"export-timeline", "File", "Export &Timeline as Picture…", "Ctrl+Shift+E", "", exportTimeline},
    };
}

Commands viewCommands() {
    constexpr double zoomStep = 0.7;
    constexpr double panStep = 0.12;
    return {
        {"zoom-in", "View", "Zoom &In", "W; +; =", "zoom-in", [](TraceTab& tab) { tab.model.zoom(zoomStep); }},
        {"zoom-out", "View", "Zoom &Out", "S; -", "zoom-out", [](TraceTab& tab) { tab.model.zoom(1 / zoomStep); }},
        inRowMenu({"zoom-to-selection", "View", "Zoom to &Selection", "F; Z", "zoom-selection",
                   [](TraceTab& tab) { tab.navigator.zoomToSelection(); },
                   [](const TraceTab& tab) { return tab.model.selection() || hasRow(tab); }}),
        {"zoom-to-slice", "View", "Zoom to S&tate", "Shift+F", "", [](TraceTab& tab) { tab.navigator.zoomToSlice(); },
         hasRow},
        inTimeline(
            {"show-all", "View", "&Whole Trace", "Home; 0", "zoom-all", [](TraceTab& tab) { tab.model.showAll(); }}),
        {"pan-left", "View", "Pan &Left", "A", "", [](TraceTab& tab) { tab.model.pan(-panStep); }},
        {"pan-right", "View", "Pan &Right", "D", "", [](TraceTab& tab) { tab.model.pan(panStep); }},
        {"clear-selection", "View", "Clear Selection", "Esc", "",
         [](TraceTab& tab) {
             tab.model.setSelection({});
             tab.model.setPath({});
         }},
        startGroup(axisSwitch({"handovers", "View", "Arrows for CPU &Handovers", "X", "handovers"},
                              &AxisOptions::showHandovers)),
        axisSwitch({"wall-clock", "View", "Wall-&Clock Time", "Shift+T", "clock"}, &AxisOptions::wallClock),
    };
}

Commands goCommands() {
    return {
        {"back", "Go", "&Back", "Alt+Left; Backspace", "back", [](TraceTab& tab) { tab.model.goBack(); },
         [](const TraceTab& tab) { return tab.model.canGoBack(); }},
        {"forward", "Go", "&Forward", "Alt+Right", "forward", [](TraceTab& tab) { tab.model.goForward(); },
         [](const TraceTab& tab) { return tab.model.canGoForward(); }},
        startGroup(
            {"go-to-time", "Go", "To &Time…", "Ctrl+G; G", "", [](TraceTab& tab) { tab.view<TimeField>()->edit(); }}),
        {"paste-time", "Go", "To Time in Clipboard", "Ctrl+V", "",
         [](TraceTab& tab) { tab.view<TimeField>()->go(QGuiApplication::clipboard()->text()); }},
        startGroup(inTimeline({"previous-state", "Go", "&Previous State", "Left; ,", "",
                               [](TraceTab& tab) { tab.navigator.stepState(SliceStep::Previous); }})),
        inTimeline({"next-state", "Go", "&Next State", "Right; .", "",
                    [](TraceTab& tab) { tab.navigator.stepState(SliceStep::Next); }}),
        inTimeline({"row-above", "Go", "Row Above", "Up", "", [](TraceTab& tab) { currentGraph(tab).stepRow(-1); }}),
        inTimeline({"row-below", "Go", "Row Below", "Down", "", [](TraceTab& tab) { currentGraph(tab).stepRow(1); }}),
        startGroup(inRowMenu({"go-to-waker", "Go", "To &Waker", "K", "waker",
                              [](TraceTab& tab) { tab.navigator.goToWaker(); }, hasCursor})),
        inRowMenu({"follow-cpu-back", "Go", "Previous Thread on This CPU", "[", "",
                   [](TraceTab& tab) { tab.navigator.followCpu(SliceStep::Previous); }, hasCursor}),
        inRowMenu({"follow-cpu", "Go", "Next Thread on This CPU", "]", "",
                   [](TraceTab& tab) { tab.navigator.followCpu(SliceStep::Next); }, hasCursor}),
    };
}

Commands bookmarkCommands() {
    const auto hasBookmarks = [](const TraceTab& tab) { return !tab.model.work().bookmarks().empty(); };
    return {
        startGroup(inRowMenu({"add-bookmark", "Go", "&Add Bookmark…", "B; M", "bookmark",
                              [](TraceTab& tab) { addBookmark(*tab.view<TimelinePanel>(), tab.model); },
                              [](const TraceTab& tab) {
                                  return tab.model.work().isLoaded() && (hasCursor(tab) || tab.model.selection());
                              }})),
        {"previous-bookmark", "Go", "Previous Bookmark", "Ctrl+,", "",
         [](TraceTab& tab) { stepBookmark(tab.model, -1); }, hasBookmarks},
        {"next-bookmark", "Go", "Next Bookmark", "Ctrl+.", "", [](TraceTab& tab) { stepBookmark(tab.model, 1); },
         hasBookmarks},
    };
}

bool hasFilter(const TraceTab& tab) {
    return tab.model.filter().search() != nullptr;
}

void filterOnThread(TraceTab& tab) {
    const ThreadState& thread = *tab.model.inspection()->thread;
    tab.model.narrowFilter(onHostFilter(tab.model, thread.host, "tid", thread.tid));
}

/// The CPU of the current row, or the one that its thread last ran on.
std::optional<std::string> cpuFilter(const TraceTab& tab) {
    const auto& here = tab.model.inspection();
    if (here && here->cpu)
        return onHostFilter(tab.model, here->cpu->host, "cpu", here->cpu->cpu);
    if (here && here->thread && here->thread->cpu)
        return onHostFilter(tab.model, here->thread->host, "cpu", *here->thread->cpu);
    return {};
}

Commands searchCommands() {
    return {
        {"filter", "Search", "&Filter Events…", "/; Ctrl+F", "filter",
         [](TraceTab& tab) { tab.view<FilterBar>()->edit(); }},
        {"next-match", "Search", "&Next Match", "N; F3", "next",
         [](TraceTab& tab) { tab.navigator.stepMatch(MatchStep::Next); }, hasFilter},
        {"previous-match", "Search", "&Previous Match", "Shift+N; Shift+F3", "previous",
         [](TraceTab& tab) { tab.navigator.stepMatch(MatchStep::Previous); }, hasFilter},
        rowSwitch({"only-matching", "Search", "Hide Threads &Without Matches", "O", "matching"},
                  &RowOptions::onlyMatching),
        startGroup(
            inRowMenu({"filter-thread", "Search", "Only Events of This &Thread", "", "", filterOnThread,
                       [](const TraceTab& tab) { return tab.model.inspection() && tab.model.inspection()->thread; }})),
        inRowMenu({"filter-cpu", "Search", "Only Events of This &CPU", "", "",
                   [](TraceTab& tab) { tab.model.narrowFilter(*cpuFilter(tab)); },
                   [](const TraceTab& tab) { return cpuFilter(tab).has_value(); }}),
        startGroup({"save-filter", "Search", "&Save Filter…", "", "saved",
                    [](TraceTab& tab) { tab.view<FilterBar>()->askToSave(); }, hasFilter}),
        {"clear-filter", "Search", "C&lear Filter", "Ctrl+Shift+F", "",
         [](TraceTab& tab) { tab.model.filter().set({}); }, hasFilter},
    };
}

void showAllRows(TraceTab& tab) {
    tab.model.changeRows([](RowOptions& rows) {
        rows.hidden.clear();
        rows.find.clear();
        rows.hideIdle = false;
        rows.onlyMatching = false;
    });
}

Commands rowCommands() {
    Command pin = onCurrentRow({"pin", "Rows", "&Pin to Top", "P", "pin"},
                               [](RowOptions& rows, RowKey row) { rows.togglePin(row); });
    pin.isChecked = [](const TraceTab& tab) {
        return hasRow(tab) && tab.model.rowOptions().isPinned(mainRowOf(*tab.model.currentRow()));
    };
    const auto order = [](const char* name, const char* text, RowOrder choice) {
        return rowChoice({name, "Rows/&Sort By", text}, &RowOptions::order, choice);
    };
    const auto grouping = [](const char* name, const char* text, RowGrouping choice) {
        return rowChoice({name, "Rows/&Group By", text}, &RowOptions::grouping, choice);
    };
    return {
        {"find-rows", "Rows", "&Find Thread…", "T; Ctrl+T", "",
         [](TraceTab& tab) { tab.view<TimelinePanel>()->focusFindField(); }},
        order("sort-cpu-time", "&CPU Time", RowOrder::CpuTime),
        order("sort-activity", "&Activity in View", RowOrder::ActivityInView),
        order("sort-name", "&Name", RowOrder::Name),
        order("sort-tid", "&TID", RowOrder::Number),
        order("sort-birth", "&Birth", RowOrder::Birth),
        grouping("group-tree", "Process &Tree", RowGrouping::ProcessTree),
        grouping("group-process", "&Process", RowGrouping::Process),
        grouping("group-container", "&Container", RowGrouping::Container),
        grouping("group-none", "&Nothing", RowGrouping::None),
        startGroup(pin),
        onCurrentRow({"hide", "Rows", "&Hide", "H"},
                     [](RowOptions& rows, RowKey row) {
                         rows.hidden.insert(row);
                         std::erase(rows.pinned, row);
                     }),
        inTimeline({"fold", "Rows", "Fold or Unfold", "Space", "",
                    [](TraceTab& tab) { currentGraph(tab).toggleCurrentFold(); }, hasRow}),
        {"move-up", "Rows", "Move &Up", "Alt+Up", "", [](TraceTab& tab) { currentGraph(tab).moveCurrentRow(-1); },
         hasRow},
        {"move-down", "Rows", "Move &Down", "Alt+Down", "", [](TraceTab& tab) { currentGraph(tab).moveCurrentRow(1); },
         hasRow},
        startGroup(
            rowSwitch({"hide-idle", "Rows", "Hide Threads &Idle in View", "I", "hide-idle"}, &RowOptions::hideIdle)),
        {"show-all-rows", "Rows", "Show &All Rows", "Shift+H", "", showAllRows},
    };
}

} // namespace

std::vector<Command> traceCommands() {
    Commands all;
    for (const Commands& some : {fileCommands(), viewCommands(), goCommands(), bookmarkCommands(), analysisCommands(),
                                 rowCommands(), searchCommands()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

} // namespace weft
