#include "tests/views/driver.hpp"

#include "views/control_flow/thread_tree.hpp"
#include "views/time_graph/graph_painter.hpp"

#include <QLabel>
#include <QScrollBar>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

std::vector<ThreadRow> listedThreads(Driver& driver) {
    std::vector<ThreadRow> threads;
    for (const GraphRow& row : driver.controlFlow().provider().list().rows)
        threads.push_back(*driver.model().threadRow(threadOf(row.key)));
    return threads;
}

QPoint nameOf(Driver& driver, Tid tid) {
    return {150, driver.pointAt(driver.controlFlow(), driver.row(tid), known::first).y()};
}

} // namespace

TEST_CASE("The busiest threads are in sight at first") {
    Driver driver(recordedTrace("known"));
    const GraphGeometry geometry = driver.controlFlow().rowGeometry();
    const QStringList inSight = driver.rowTitles(driver.controlFlow()).mid(0, geometry.height / geometry.rowHeight);
    for (const char* name : {"spinner-a", "spinner-b", "pinger", "ponger", "disk-io"})
        CHECK(inSight.contains(name));
}

TEST_CASE("A process folds away its children, and unfolds when one of them is gone to") {
    Driver driver(recordedTrace("known"));
    TimeGraph& graph = driver.controlFlow();
    const GraphRow parent = graph.provider().list().rows[*graph.provider().indexOf(driver.row(145))];
    driver.click(*graph.viewport(), {indentOf(parent, driver.model().axis().nameWidth) + 5, nameOf(driver, 145).y()});
    CHECK(!driver.rowTitles(graph).contains("sleeper"));
    driver.goTo(known::sleeperCalls);
    CHECK(driver.rowTitles(graph).contains("sleeper"));
}

TEST_CASE("Rows are found by name or TID") {
    Driver driver(recordedTrace("known"));
    driver.press("T");
    driver.type("SPINNER, 150");
    CHECK(driver.rowTitles(driver.controlFlow()) == QStringList{"spinner-b", "spinner-a", "sleeper"});
    driver.press("Ctrl+A");
    driver.type("<b>x");
    CHECK_CONTAINS(driver.controlFlow().findChild<QLabel*>()->text(), "&lt;b&gt;x");
    driver.press("Esc");
    CHECK(driver.rowTitles(driver.controlFlow()).size() > 50);
}

TEST_CASE("Rows are pinned, reordered and hidden") {
    Driver driver(recordedTrace("known"));
    TimeGraph& graph = driver.controlFlow();
    driver.click(*graph.viewport(), nameOf(driver, known::sleeper));
    driver.press("P");
    driver.rightClick(*graph.viewport(), nameOf(driver, known::pinger));
    driver.choose({"Pin to Top"});
    CHECK(driver.rowTitles(graph).mid(0, 2) == QStringList{"sleeper", "pinger"});
    driver.wheel(*graph.viewport(), {300, 100}, -10);
    CHECK(graph.rowGeometry().scroll > 0);
    CHECK(graph.rowGeometry().rowAt(1) == 0);
    driver.drag(*graph.viewport(), nameOf(driver, known::pinger), nameOf(driver, known::sleeper));
    CHECK(driver.rowTitles(graph).mid(0, 2) == QStringList{"pinger", "sleeper"});

    const auto place = [&](const char* name) { return driver.rowTitles(graph).lastIndexOf(name); };
    driver.click(*graph.viewport(), nameOf(driver, 149));
    const qsizetype before = place("spinner-b");
    driver.press("Alt+Down");
    CHECK(place("spinner-b") == before + 1);

    driver.press("H");
    CHECK(place("spinner-b") == -1);
    driver.choose({"Rows", "Show All Rows"});
    CHECK(place("spinner-b") == before + 1);
}

TEST_CASE("Rows sort by name, TID, birth and activity in view, and idle ones can be hidden") {
    Driver driver(recordedTrace("known"));
    driver.choose({"Rows", "Group By", "Nothing"});
    const auto isSortedBy = [&](auto key) {
        const std::vector<ThreadRow> threads = listedThreads(driver);
        return std::is_sorted(threads.begin(), threads.end(),
                              [&](const auto& a, const auto& b) { return key(a) < key(b); });
    };
    driver.choose({"Rows", "Sort By", "Name"});
    CHECK(isSortedBy([](const ThreadRow& thread) { return QString::fromStdString(thread.name).toLower(); }));
    driver.choose({"Rows", "Sort By", "TID"});
    CHECK(isSortedBy([](const ThreadRow& thread) { return thread.tid; }));
    driver.choose({"Rows", "Sort By", "Birth"});
    CHECK(isSortedBy([](const ThreadRow& thread) { return thread.birth; }));

    driver.choose({"Rows", "Sort By", "Activity in View"});
    driver.showRange(known::sleeperCalls - 100us, known::sleeperSleeps);
    CHECK(driver.rowTitles(driver.controlFlow()).indexOf("sleeper") < 6);
    driver.press("I");
    CHECK(driver.rowTitles(driver.controlFlow()).size() < 8);
    driver.showRange(known::sleeperSleeps + 1ms, known::sleeperSleeps + 2ms);
    CHECK(!driver.rowTitles(driver.controlFlow()).contains("sleeper"));
}

TEST_CASE("Function calls are a flame chart under their thread") {
    Driver driver(recordedTrace("kernel-and-app"));
    TimeGraph& graph = driver.controlFlow();
    const auto& threads = driver.model().catalog()->threads;
    const ThreadRow deepest = *std::max_element(threads.begin(), threads.end(),
                                                [](const auto& a, const auto& b) { return a.callDepth < b.callDepth; });
    REQUIRE(deepest.callDepth > 5);
    const RowKey outermost{RowKind::UserCalls, raw(deepest.id), 0};
    CHECK(graph.provider().indexOf(outermost) == *graph.provider().indexOf(RowKey::of(deepest.id)) + 1);
    const RowKey innermost{RowKind::UserCalls, raw(deepest.id), deepest.callDepth - 1};
    CHECK(!graph.provider().indexOf(innermost));
    driver.click(*graph.viewport(), {10, driver.pointAt(graph, outermost, known::first).y()});
    driver.click(*graph.viewport(), driver.pointAt(graph, innermost, driver.model().extent().begin));
    driver.press("Right");
    CHECK_CONTAINS(driver.inspectorText(), "Function call Function fib");
}

TEST_CASE("A crowd of threads that hardly run starts folded") {
    auto catalog = std::make_shared<RowCatalog>();
    catalog->threads.push_back({.id = ThreadId{0}, .cpuTime = 1s});
    for (std::uint32_t i = 1; i <= 500; ++i)
        catalog->threads.push_back({.id = ThreadId{i}, .treeParent = ThreadId{0}, .cpuTime = 1ms});
    CHECK(arrangeThreads({catalog}).rows.size() == 1);
    CHECK(arrangeThreads({.catalog = catalog, .kept = ThreadId{7}}).rows.size() == 501);
    catalog->threads.back().cpuTime = 500ms;
    CHECK(arrangeThreads({catalog}).rows.at(1).key == RowKey::of(ThreadId{500}));
}

TEST_CASE("A chain of 100,000 forks is arranged, searched and grouped by container") {
    constexpr std::uint32_t count = 100'000;
    auto catalog = std::make_shared<RowCatalog>();
    for (std::uint32_t i = 0; i < count; ++i) {
        ThreadRow thread{
            .id = ThreadId{i}, .tid = static_cast<Tid>(i + 1), .name = i % 1000 == 999 ? "rare" : "common"};
        thread.treeParent = i == 0 ? ThreadId::None : ThreadId{i - 1};
        if (i >= count - 10)
            thread.pidNamespace = 4026532000;
        catalog->threads.push_back(thread);
    }
    TreeInput input{catalog};
    CHECK(arrangeThreads(input).rows.back().depth == count - 1);
    input.options.find = "rare";
    CHECK(arrangeThreads(input).rows.size() == 100);
    CHECK(arrangeThreads(input).rows.back().depth == 99);
    input.options.find = "4026532000";
    input.options.grouping = RowGrouping::Container;
    const ThreadTree tree = arrangeThreads(input);
    CHECK(tree.rows.size() == 11);
    CHECK(tree.rows.front().isHeading);
}
