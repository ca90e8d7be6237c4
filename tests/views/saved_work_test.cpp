#include "tests/views/driver.hpp"

#include "tests/support/scripted_trace.hpp"
#include "views/bookmarks/bookmark_list.hpp"
#include "views/common/dialogs.hpp"
#include "views/time_graph/graph_painter.hpp"

#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QPushButton>

#include <fstream>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

void bookmark(Driver& driver, const QString& title) {
    driver.press("B");
    driver.type(title);
    driver.press("Return");
}

void answer(Driver& driver, QMessageBox::StandardButton button) {
    driver.click(*driver.find<QMessageBox>().button(button));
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

TEST_CASE("Pasting a clipboard without text changes no field") {
    Driver driver(recordedTrace("known"));
    const auto pasteNothing = [&] {
        QGuiApplication::clipboard()->setMimeData(new QMimeData);
        driver.press("Ctrl+V");
    };
    for (const char* keys : {"Ctrl+G", "Ctrl+F", "Ctrl+I", "Ctrl+B", "Ctrl+1"}) {
        driver.press(keys);
        pasteNothing();
        driver.press("Esc");
    }
    driver.clickThread(known::sleeper, known::sleeperCalls);
    driver.press("B");
    driver.type("title");
    pasteNothing();
    driver.press("Tab");
    driver.type("note");
    pasteNothing();
    QGuiApplication::clipboard()->setText(" *and*\nmore");
    driver.press("Ctrl+V");
    driver.press("Shift+Tab");
    driver.press("Return");
    CHECK(driver.model().work().bookmarks().at(0).title == "title");
    CHECK(driver.model().work().bookmarks().at(0).note == "note *and*\nmore");
}

TEST_CASE("The work of format 1 opens whole, and stays when more is saved") {
    const auto [trace, tid, time] =
        GENERATE(std::tuple("known", 148, 1798909344825662892), std::tuple("ftrace-v7.dat", 765, 52846940713),
                 std::tuple("perf-ctf", 749, 46269882426));
    fs::remove_all(userDataFolder());
    fs::create_directories(userDataFolder());
    fs::copy(recordedTrace("saved-work-1") / "weft", userDataFolder(), fs::copy_options::recursive);
    for (const std::size_t count : {1, 2}) {
        Driver driver(recordedTrace(trace), Driver::Past::Kept);
        REQUIRE(driver.model().work().bookmarks().size() == count);
        CHECK(driver.model().rowOptions().pinned == std::vector{driver.row(tid)});
        REQUIRE(driver.model().cursor());
        CHECK(driver.model().cursor()->time == timestampFromNs(time));
        bookmark(driver, "new");
    }
}

TEST_CASE("A session and its chunks share bookmarks and pins, and each keeps to its own time") {
    const fs::path session = recordedTrace("rotated");
    std::vector<fs::path> chunks(fs::directory_iterator(session / "archives"), {});
    std::ranges::sort(chunks);
    Tid tid = 0;
    TimeRange early;
    {
        Driver driver(session);
        const auto& threads = driver.model().catalog()->threads;
        const ThreadRow& workload = *std::ranges::find(threads, "workload", &ThreadRow::name);
        tid = workload.tid;
        early = {*workload.birth + 1ms, *workload.birth + 2ms};
        driver.showRange(early.begin, early.end);
        driver.clickThread(tid, early.begin + 500us);
        driver.press("P");
        bookmark(driver, "early");
    }
    const auto isPinned = [&](Driver& driver) { return driver.model().rowOptions().isPinned(driver.row(tid)); };
    {
        Driver driver(chunks.at(1), Driver::Past::Kept);
        REQUIRE(!driver.model().threadRow(driver.thread(tid))->birth);
        CHECK(isPinned(driver));
        CHECK(driver.model().showsAll());
        driver.press("Ctrl+B");
        CHECK_CONTAINS(driver.find<BookmarkList>().toPlainText(), "outside this trace");
        driver.clickLink(driver.find<BookmarkList>(), "early");
        CHECK_FALSE(driver.model().cursor());
        driver.model().changeRows([](RowOptions& rows) { rows.pinned.clear(); });
    }
    Driver driver(session, Driver::Past::Kept);
    CHECK_FALSE(isPinned(driver));
    CHECK(driver.model().visibleRange() == early);
}

TEST_CASE("A bookmark and a pin on a row of the second host are there when that host is opened alone") {
    std::array<ScriptedTrace, 2> scripts;
    Paths paths;
    for (ScriptedTrace& script : scripts)
        paths.push_back(
            script.boot(&script == &scripts.front() ? 1 : 2).at(10).switchTo(0, 5).at(900).switchTo(5, 0).write());
    {
        Driver driver;
        driver.window().open(paths);
        driver.settle();
        for (const ResourceRow& row : driver.model().catalog()->resources) {
            if (row.key.kind != RowKind::Cpu || row.host != HostId{1})
                continue;
            driver.click(*driver.resources().viewport(),
                         driver.pointAt(driver.resources(), row.key, timestampFromNs(400)));
            driver.press("P");
            bookmark(driver, "second");
        }
    }
    std::size_t bookmarks = 0;
    for (const fs::path& path : paths) {
        Driver driver(path, Driver::Past::Kept);
        const std::size_t own = driver.model().work().bookmarks().size();
        CHECK(driver.model().rowOptions().pinned.size() == own);
        for (const Bookmark& each : driver.model().work().bookmarks())
            CHECK(each.thread.value().host == "script");
        bookmarks += own;
    }
    CHECK(bookmarks == 1);
}

TEST_CASE("Closing asks before it discards a bookmark that could not be saved") {
    const char* const keys = GENERATE("Ctrl+W", "Ctrl+Q");
    Driver driver(recordedTrace("known"));
    const auto isOpen = [&] { return driver.window().isVisible() && driver.window().currentTab() != nullptr; };
    const fs::path obstacle = userDataFolder() / "traces";
    fs::remove_all(obstacle);
    std::ofstream(obstacle) << "no folder";
    driver.clickThread(known::sleeper, known::sleeperCalls);
    bookmark(driver, "precious");

    driver.press(keys);
    CHECK_CONTAINS(driver.find<QMessageBox>().text(), "1 bookmark could not be saved");
    CHECK_CONTAINS(driver.find<QMessageBox>().detailedText(), "precious");
    answer(driver, QMessageBox::Cancel);
    REQUIRE(isOpen());
    driver.press(keys);
    answer(driver, QMessageBox::Retry);
    REQUIRE(isOpen());

    const bool isMended = GENERATE(true, false);
    if (isMended)
        fs::remove(obstacle);
    answer(driver, isMended ? QMessageBox::Retry : QMessageBox::Discard);
    CHECK_FALSE(isOpen());
    CHECK(Driver(recordedTrace("known"), Driver::Past::Kept).model().work().bookmarks().size() == (isMended ? 1 : 0));
}

TEST_CASE("Escape and quitting ask before they discard a note that is being typed") {
    Driver driver(recordedTrace("known"));
    driver.clickThread(known::sleeper, known::sleeperCalls);
    driver.press("B");
    driver.press("Esc");
    CHECK(QApplication::activeModalWidget() == nullptr);

    driver.press("B");
    driver.press("Tab");
    driver.type("half a thought");
    CHECK_FALSE(driver.window().close());
    answer(driver, QMessageBox::Cancel);
    driver.press("Esc");
    answer(driver, QMessageBox::Save);
    CHECK(driver.model().work().bookmarks().at(0).note == "half a thought");

    driver.press("B");
    driver.type("never mind");
    driver.press("Esc");
    answer(driver, QMessageBox::Discard);
    CHECK(QApplication::activeModalWidget() == nullptr);
    CHECK(driver.model().work().bookmarks().size() == 1);
}
