#include "tests/views/driver.hpp"

#include "views/event_list/scroll_scale.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QScrollBar>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

QStringList cells(EventList& list, std::uint64_t row) {
    QStringList texts;
    for (std::size_t column = 0; column < list.columns().size(); ++column)
        texts << list.cellText(row, column);
    return texts;
}

} // namespace

TEST_CASE("A click on an event shows its thread's state at exactly that event") {
    Driver driver(recordedTrace("known"));
    EventList& list = driver.events();
    driver.goTo(known::sleeperCalls);
    REQUIRE(list.currentRow() == 15'044);
    CHECK(cells(list, 15'044).mid(0, 5) ==
          QStringList{"+0.527952735 s", "0", "sleeper", "150", "syscall_entry_clock_nanosleep"});

    driver.click(*list.viewport(), list.cellRect(15'045, 1).center());
    CHECK(driver.model().cursor()->time == known::sleeperSleeps);
    CHECK(driver.controlFlow().provider().currentKey() == driver.row(known::sleeper));
    CHECK(driver.inspectorText().startsWith("sched_switch"));
    CHECK_CONTAINS(driver.inspectorText(), "prev_tid 150");
    CHECK_CONTAINS(driver.inspectorText(), "Status Sleeping");

    driver.press("Up", 2);
    CHECK(driver.inspectorText().startsWith("syscall_exit_clock_nanosleep"));
    CHECK_CONTAINS(driver.inspectorText(), "Status Running");
    CHECK_CONTAINS(driver.inspectorText(), "Mode user");
}

TEST_CASE("The event list scrolls by exact rows to both ends") {
    Driver driver(recordedTrace("known"));
    EventList& list = driver.events();
    driver.wheel(*list.viewport(), {50, 20}, -2);
    CHECK(list.topRow() == 6);
    driver.press("Ctrl+3");
    driver.press("End");
    CHECK(list.currentRow() == known::events - 1);
    CHECK(driver.model().cursor()->time == known::last);
    CHECK(list.verticalScrollBar()->value() == list.verticalScrollBar()->maximum());
    driver.press("Home");
    CHECK(driver.model().cursor()->time == known::first);
}

TEST_CASE("A scroll bar reaches both ends of more rows than an int can count") {
    const ScrollScale scale{GENERATE(std::uint64_t{0}, 7, 5'000'000'001, INT64_MAX)};
    CHECK(scale.valueOf(scale.lastRow) >= 0);
    CHECK(scale.rowOf(scale.valueOf(scale.lastRow)) == scale.lastRow);
    CHECK(scale.rowOf(0) == 0);
    CHECK(scale.rowOf(scale.valueOf(scale.lastRow / 2)) - scale.lastRow / 2 < scale.rowsPerValue());
}

TEST_CASE("Columns can be chosen, and are remembered") {
    {
        Driver driver(recordedTrace("known"));
        EventList& list = driver.events();
        driver.goTo(known::sleeperSleeps);
        QWidget& header = *list.findChild<QHeaderView*>();
        driver.rightClick(header, {20, 5});
        driver.choose({"Since previous"});
        driver.rightClick(header, {20, 5});
        driver.choose({"Field Of", "sched_switch", "next_tid"});
        driver.rightClick(header, {20, 5});
        driver.choose({"Fields"});
        CHECK(cells(list, 15'045) ==
              QStringList{"+0.528010273 s", "57.54 µs", "0", "sleeper", "150", "sched_switch", "0"});
    }
    Driver driver(recordedTrace("known"), Driver::Past::Kept);
    CHECK(driver.events().columns().back().field == "next_tid");
}

TEST_CASE("Selected rows are copied") {
    Driver driver(recordedTrace("known"));
    EventList& list = driver.events();
    driver.goTo(known::sleeperCalls);
    driver.click(*list.viewport(), list.cellRect(15'044, 0).center());
    driver.press("Shift+Down");
    driver.press("Ctrl+C");
    CHECK(QGuiApplication::clipboard()->text() ==
          cells(list, 15'044).join('\t') + '\n' + cells(list, 15'045).join('\t') + '\n');
}
