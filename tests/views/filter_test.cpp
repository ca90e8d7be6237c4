#include "tests/views/driver.hpp"

#include "views/filter/filter_edit.hpp"

#include <QAbstractItemView>
#include <QApplication>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QToolButton>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

constexpr std::uint64_t switchesInKnown = 2'212;

void applyFilter(Driver& driver, const QString& text) {
    driver.press("Ctrl+F");
    driver.type(text);
    driver.press("Return");
}

QString filterText(Driver& driver) {
    return driver.find<FilterEdit>().text();
}

QStringList linesOf(const std::filesystem::path& path) {
    QFile file(fromPath(path));
    REQUIRE(file.open(QIODevice::ReadOnly));
    return QString(file.readAll()).split('\n', Qt::SkipEmptyParts);
}

} // namespace

TEST_CASE("A filter narrows the event list, marks the timeline and can hide the other rows") {
    Driver driver(recordedTrace("known"));
    applyFilter(driver, "name == sched_switch");
    CHECK(driver.events().rowCount() == switchesInKnown);
    CHECK(driver.find<QLabel>("filter-outcome").text() == "2,212 matches");
    CHECK(driver.events().eventAt(0)->name == "sched_switch");

    applyFilter(driver, "name == sched_switch && fields.prev_tid == 150");
    driver.showRange(known::sleeperSleeps - 100us, known::sleeperSleeps + 100us);
    driver.press("O");
    CHECK(driver.rowTitles(driver.controlFlow()) == QStringList{"sleeper"});
    const QImage picture = driver.controlFlow().viewport()->grab().toImage();
    const TimeScale scale = driver.controlFlow().rowGeometry().scale;
    const QColor mark = Theme(driver.window().palette()).match;
    CHECK(picture.pixelColor(scale.x(known::sleeperSleeps), 1) == mark);
    CHECK(picture.pixelColor(scale.x(known::sleeperCalls), 1) != mark);

    driver.choose({"Search", "Clear Filter"});
    CHECK(driver.events().rowCount() == known::events);
    CHECK(driver.rowTitles(driver.controlFlow()).size() > 50);
}

TEST_CASE("N and Shift+N go to the next and the previous match") {
    Driver driver(recordedTrace("known"));
    applyFilter(driver, "tid == 150 && name ~ 'entry_clock|switch'");
    driver.goTo(known::sleeperCalls - 1us);
    driver.press("N", 2);
    CHECK(driver.model().cursor()->time == known::sleeperSleeps);
    CHECK(driver.events().eventAt(*driver.events().currentRow())->time == known::sleeperSleeps);
    driver.press("Shift+N");
    CHECK(driver.model().cursor()->time == known::sleeperCalls);
}

TEST_CASE("The filter bar completes words, and a wrong filter is explained and not applied") {
    Driver driver(recordedTrace("known"));
    driver.press("/");
    driver.type("name == sched_swi");
    REQUIRE(qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget()));
    driver.press("Tab");
    driver.type("&& fields.next_ti");
    driver.press("Down");
    driver.press("Return");
    CHECK(filterText(driver) == "name == sched_switch && fields.next_tid ");

    driver.type("== 150 && colour == 3");
    const std::optional<FilterError> error = driver.find<FilterEdit>().error();
    REQUIRE(error);
    CHECK(filterText(driver).mid(error->place.offset, error->place.length) == "colour");
    CHECK_CONTAINS(driver.find<QLabel>("filter-outcome").text(), "colour");
    driver.press("Return");
    CHECK(driver.events().rowCount() == known::events);
}

TEST_CASE("A filter that does not fit the trace is applied, with a warning that lasts as long as it does") {
    Driver driver(recordedTrace("known"));
    applyFilter(driver, "name in (sched_switch, sched_wakin)");
    CHECK(driver.events().rowCount() == switchesInKnown);
    CHECK_CONTAINS(driver.find<QLabel>("filter-outcome").text(), "2,212 matches");
    CHECK_CONTAINS(driver.find<QLabel>("filter-outcome").toolTip(), "Did you mean sched_waking?");
    CHECK_CONTAINS(driver.statusMessage(), "Did you mean sched_waking?");

    applyFilter(driver, "name == sched_switch");
    CHECK(driver.find<QLabel>("filter-outcome").text() == "2,212 matches");

    applyFilter(driver, "tid == 181 || 182");
    CHECK(driver.events().rowCount() == switchesInKnown);
    CHECK_CONTAINS(driver.statusMessage(), "tid in (181, 182)");
}

TEST_CASE("Saved and recent filters come back in another window") {
    {
        Driver driver(recordedTrace("known"));
        applyFilter(driver, "name == sched_switch");
        driver.choose({"Search", "Save Filter"});
        driver.type("Switches");
        driver.press("Return");
        applyFilter(driver, "cpu == 2");
    }
    Driver driver(recordedTrace("inversion"), Driver::Past::Kept);
    driver.click(driver.find<QToolButton>("filter-menu"));
    driver.choose({"Switches"});
    CHECK(driver.events().eventAt(0)->name == "sched_switch");
    driver.click(driver.find<QToolButton>("filter-menu"));
    driver.choose({"cpu == 2"});
    CHECK(driver.events().eventAt(0)->cpu == 2);
}

TEST_CASE("Context menus filter on a thread, a CPU, an event type and a value") {
    Driver driver(recordedTrace("known"));
    EventList& list = driver.events();
    driver.showRange(known::sleeperCalls - 100us, known::sleeperCalls + 100us);
    TimeGraph& graph = driver.controlFlow();
    driver.rightClick(*graph.viewport(), driver.pointAt(graph, driver.row(known::sleeper), known::sleeperSleeps + 5us));
    driver.choose({"Only Events of This Thread"});
    for (const QStringList& items :
         {QStringList{"Only CPU 0"}, {"Only sched_switch"}, {"Only This Value", "next_tid"}}) {
        driver.rightClick(*list.viewport(), list.cellRect(*list.currentRow(), 0).center());
        driver.choose(items);
    }
    CHECK(filterText(driver) == "tid == 150 && cpu == 0 && name == sched_switch && fields.next_tid == 0");
    CHECK(list.eventAt(*list.currentRow())->time == known::sleeperSleeps);
}

TEST_CASE("The matching events of a range export as CSV and JSON") {
    const ScratchFolder scratch;
    Driver driver(recordedTrace("known"));
    applyFilter(driver, "name == sched_switch");
    driver.press("Ctrl+E");
    driver.answerFileDialog(scratch.path() / "all.csv");
    CHECK(linesOf(scratch.path() / "all.csv").size() == switchesInKnown + 1);

    driver.showRange(known::sleeperCalls, known::sleeperSleeps);
    driver.press("Ctrl+E");
    driver.answerFileDialog(scratch.path() / "one.json");
    const QStringList lines = linesOf(scratch.path() / "one.json");
    REQUIRE(lines.size() == 1);
    CHECK(QJsonDocument::fromJson(lines.front().toUtf8())["time_ns"].toInteger() == toNs(known::sleeperSleeps));
}

TEST_CASE("A display template words an event type's fields") {
    Driver driver(recordedTrace("known"));
    EventList& list = driver.events();
    driver.goTo(known::sleeperSleeps);
    driver.rightClick(*list.viewport(), list.cellRect(*list.currentRow(), 0).center());
    driver.choose({"Display Template"});
    driver.type("{prev_comm} yields to {next_comm}");
    driver.press("Return");
    CHECK(list.cellText(*list.currentRow(), list.columns().size() - 1) == "sleeper yields to swapper/0");
}
