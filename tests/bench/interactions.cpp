#include "tests/bench/interactions.hpp"

#include "app/window/main_window.hpp"
#include "core/analysis/latency/latency.hpp"
#include "core/analysis/statistics/statistics.hpp"
#include "core/queries/events.hpp"
#include "tests/bench/event_loop.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/event_list/event_list.hpp"
#include "views/time_graph/time_graph.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QScrollBar>
#include <QTest>

#include <random>

namespace weft::bench {

using namespace std::chrono_literals;

namespace {

class Interactions {
public:
    explicit Interactions(MainWindow& window)
        : window_(window), tab_(*window.currentTab()), model_(tab_.model), timeline_(*tab_.view<TimelinePanel>()),
          graph_(timeline_.controlFlow()) {}

    void settle() {
        paintWhen([this] { return model_.settled(); });
    }

    /// From the whole trace down to microseconds and back, with steps sideways at each level.
    void zoomAndPan(std::string_view rows) {
        constexpr int dives = 6;
        Samples zooms;
        Samples pans;
        for (int dive = 0; dive < dives; ++dive) {
            const QPoint at = pointInPlot();
            while (model_.visibleRange().length() > 5us) {
                zooms.time([&] { turnWheel(at, 1, Qt::ControlModifier); });
                for (const int notches : {1, -1})
                    pans.time([&] { turnWheel(at, notches, Qt::ShiftModifier); });
            }
            while (!model_.showsAll())
                zooms.time([&] { turnWheel(at, -1, Qt::ControlModifier); });
        }
        zooms.report(fmt::format("Zoom step, {}", rows));
        pans.report(fmt::format("Pan step, {}", rows));
    }

    void zoom() { zoomAndPan("process tree"); }

    void zoomBusiest() {
        changeRows([](RowOptions& options) { options.grouping = RowGrouping::None; });
        zoomAndPan("busiest threads");
        changeRows([](RowOptions& options) { options = {}; });
    }

    void seek() {
        Samples seeks;
        for (int round = 0; round < 1000; ++round)
            seeks.time([this] { ask<std::optional<Position>>(requestPositionAt, someTime()); });
        seeks.report("Seek to a time");
    }

    void click() {
        Samples clicks;
        for (int round = 0; round < 300; ++round) {
            const QPoint at = graph_.viewport()->mapTo(&window_, pointInPlot());
            clicks.time([&] {
                QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, {}, at);
                paintWhen([this] { return model_.isInspected(); });
            });
            settle();
        }
        clicks.report("Click to filled inspector");
    }

    void jumpInList() {
        const EventList& list = *tab_.view<EventList>();
        QScrollBar& bar = *list.verticalScrollBar();
        Samples jumps;
        for (int round = 0; round < 300 && list.rowCount() > 0; ++round)
            jumps.time([&] {
                bar.setSliderPosition(between(0, bar.maximum()));
                paintWhen([&] { return list.eventAt(list.topRow()) != nullptr; });
            });
        jumps.report(model_.filter().search() ? "Jump in the list of matches" : "Jump in the event list");
    }

    void filter() {
        for (const char* text : {"fields.ret == -2", "tid == 1", "comm == \"cat\"", "libc", "cpu == 0"}) {
            const Clock::time_point start = Clock::now();
            model_.filter().set(Filter::parse(text));
            paintWhen([this] { return !model_.filter().isSearching(); });
            report(fmt::format("Filter {}", text), Clock::now() - start);
            settle();
        }
        jumpInList();
        model_.filter().set({});
    }

    void analyse() {
        Samples statistics;
        Samples latencies;
        for (int round = 0; round < 20; ++round) {
            const auto [begin, end] = std::minmax({someTime(), someTime()});
            const Scope scope{.range = {begin, end}};
            statistics.time([&] { ask<std::shared_ptr<const Statistics>>(requestStatistics, scope); });
            latencies.time([&] { ask<Latencies>(requestLatencies, LatencyQuery{.scope = scope}); });
        }
        statistics.report("Statistics of a range");
        latencies.report("Worst wake-ups of a range");
        for (const char* view : {"statistics", "latencies", "events"}) {
            const Clock::time_point start = Clock::now();
            window_.showView(view);
            paintWhen([] { return true; });
            settle();
            report(fmt::format("Show the {} view", view), Clock::now() - start);
        }
    }

    /// The rows at the top are the busiest threads and the parents that wait for them.
    void explain() {
        const std::vector<GraphRow> rows = graph_.provider().list().rows;
        Samples answers;
        for (std::size_t row = 0; row < std::min<std::size_t>(rows.size(), 40); ++row) {
            const Timestamp begin = someTime();
            model_.setPath({});
            settle();
            answers.time([&] {
                Q_EMIT AnalysisLinks::of(model_).whyRequested({threadOf(rows[row].key), TimeRange{begin, begin + 1s}});
                paintWhen([this] { return !model_.path().empty(); });
            });
        }
        answers.report("Why, for a second of a thread");
    }

private:
    template <class Number>
    Number between(Number low, Number high) {
        return std::uniform_int_distribution(low, high)(random_);
    }

    Timestamp someTime() { return timestampFromNs(between(toNs(model_.extent().begin), toNs(model_.extent().end))); }

    QPoint pointInPlot() {
        const GraphGeometry geometry = graph_.rowGeometry();
        return {between(geometry.scale.left, geometry.scale.right() - 1), between(0, geometry.height - 1)};
    }

    void changeRows(const std::function<void(RowOptions&)>& change) {
        model_.changeRows(change);
        settle();
    }

    void turnWheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers) {
        QWheelEvent event(at, graph_.viewport()->mapToGlobal(at), {}, {0, notches * QWheelEvent::DefaultDeltasPerStep},
                          Qt::NoButton, modifiers, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(graph_.viewport(), &event);
        const auto isDrawn = [this](const TimeGraph& graph) {
            return !graph.isVisible() || graph.pictures().range == model_.visibleRange();
        };
        paintWhen([&] { return isDrawn(graph_) && isDrawn(timeline_.resources()); });
    }

    template <class Result, class Request, class Query>
    void ask(Request request, const Query& query) {
        const Ticket ticket = request(model_.scheduler(), query, [](const Result&) {});
        paintWhen([&] { return !ticket.pending(); });
    }

    MainWindow& window_;
    TraceTab& tab_;
    TraceModel& model_;
    TimelinePanel& timeline_;
    TimeGraph& graph_;
    std::mt19937_64 random_{1}; // NOLINT(cert-msc51-cpp): runs are to be comparable.
};

} // namespace

void timeInteractions(MainWindow& window, std::string_view only) {
    using Step = std::pair<std::string_view, void (Interactions::*)()>;
    Interactions user(window);
    StallWatch stalls;
    for (const auto& [name, step] : {Step{"zoom", &Interactions::zoom},
                                     {"zoom", &Interactions::zoomBusiest},
                                     {"seek", &Interactions::seek},
                                     {"click", &Interactions::click},
                                     {"list", &Interactions::jumpInList},
                                     {"filter", &Interactions::filter},
                                     {"analyse", &Interactions::analyse},
                                     {"why", &Interactions::explain}}) {
        if (!only.empty() && only != name)
            continue;
        (user.*step)();
        user.settle();
        report("  longest stall of the UI thread", stalls.takeLongest());
    }
}

} // namespace weft::bench
