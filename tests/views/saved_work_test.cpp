#include "tests/views/driver.hpp"

#include "views/bookmarks/bookmark_list.hpp"
#include "views/time_graph/graph_painter.hpp"

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

void bookmark(Driver& driver, const QString& title) {
    driver.press("B");
    driver.type(title);
    driver.press("Return");
}

} // namespace

TEST_CASE("Bookmarks mark instants and ranges, keep a note, and lead back") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::sleeperCalls - 100us, known::sleeperCalls + 100us);
    driver.clickThread(known::sleeper, known::sleeperCalls);
    const Timestamp instant = driver.model().cursor()->time;
    driver.press("B");
    driver.type("<i>nap");
    driver.press("Tab");
    driver.type("too early");
    driver.press("Shift+Tab");
    driver.press("Return");

    driver.press("Home");
    driver.drag(*driver.controlFlow().viewport(), {800, 30}, {900, 30});
    const TimeRange range = *driver.model().selection();
    bookmark(driver, "quiet");
    driver.press("Esc");

    driver.press("Ctrl+B");
    auto& list = driver.find<BookmarkList>();
    CHECK_CONTAINS(list.toPlainText(), "<i>nap");
    CHECK_CONTAINS(list.toPlainText(), "too early");
    driver.clickLink(list, "quiet");
    CHECK(driver.model().selection() == range);
    driver.press("Ctrl+,");
    CHECK(driver.model().cursor()->time == instant);
    CHECK(driver.model().currentThread() == driver.thread(known::sleeper));

    driver.clickLink(list, "Remove");
    CHECK(driver.model().work().bookmarks().size() == 1);
    driver.clickLink(list, "Undo");
    CHECK(driver.model().work().bookmarks().front().note == "too early");
}

TEST_CASE("Reopening a trace restores its range, rows, filter and bookmarks") {
    const TimeRange range{known::sleeperCalls - 100us, known::sleeperCalls + 100us};
    QStringList rows;
    {
        Driver driver(recordedTrace("known"));
        driver.showRange(range.begin, range.end);
        driver.clickThread(known::pinger, known::sleeperCalls);
        driver.press("H");
        driver.clickThread(149, known::sleeperCalls);
        driver.press("Alt+Down");
        driver.click(*driver.resources().viewport(),
                     driver.pointAt(driver.resources(), driver.resource("CPU 2"), known::sleeperCalls));
        driver.press("P");
        driver.clickThread(known::sleeper, known::sleeperCalls);
        driver.press("P");
        driver.choose({"Search", "Only Events of This Thread"});
        bookmark(driver, "nap");
        rows = driver.rowTitles(driver.controlFlow());
    }
    Driver driver(recordedTrace("known"), Driver::Past::Kept);
    CHECK(driver.model().visibleRange() == range);
    CHECK(driver.rowTitles(driver.controlFlow()) == rows);
    CHECK(driver.rowTitles(driver.resources()).front() == "CPU 2");
    CHECK(driver.model().filter().filter().text() == "tid == 150");
    CHECK(driver.model().work().bookmarks().size() == 1);
}

TEST_CASE("Reopening a trace restores which threads, containers and CPUs were folded") {
    const auto grouping = GENERATE("Process Tree", "Container");
    QStringList threads;
    QStringList resources;
    {
        Driver driver(recordedTrace("known"));
        driver.choose({"Rows", "Group By", grouping});
        for (TimeGraph* graph : {&driver.controlFlow(), &driver.resources()}) {
            const QStringList before = driver.rowTitles(*graph);
            driver.click(*graph->viewport(), {foldMarkWidth / 2, graph->rowGeometry().middle(0)});
            REQUIRE(driver.rowTitles(*graph) != before);
        }
        threads = driver.rowTitles(driver.controlFlow());
        resources = driver.rowTitles(driver.resources());
    }
    Driver driver(recordedTrace("known"), Driver::Past::Kept);
    CHECK(driver.rowTitles(driver.controlFlow()) == threads);
    CHECK(driver.rowTitles(driver.resources()) == resources);
}

TEST_CASE("Two windows on one trace keep each other's work, without either being closed") {
    Driver first(recordedTrace("known"));
    Driver second(recordedTrace("known"), Driver::Past::Kept);
    for (const auto& [driver, tid] : {std::pair(&first, known::sleeper), std::pair(&second, known::pinger)}) {
        driver->clickThread(tid, known::sleeperCalls);
        driver->press("P");
        bookmark(*driver, QString::number(tid));
    }
    Driver third(recordedTrace("known"), Driver::Past::Kept);
    CHECK(third.model().rowOptions().isPinned(third.row(known::sleeper)));
    CHECK(third.model().rowOptions().isPinned(third.row(known::pinger)));
    CHECK(third.model().work().bookmarks().size() == 2);
}
