#include "tests/views/driver.hpp"

#include "app/window/time_field.hpp"
#include "views/time_panel/overview_strip.hpp"
#include "views/time_panel/time_ruler.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QTextBlock>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

TEST_CASE("Dragging selects, F zooms to it, Home shows all, and Back and Forward retrace that") {
    Driver driver(recordedTrace("known"));
    const TimeScale scale = driver.controlFlow().rowGeometry().scale;
    driver.drag(*driver.controlFlow().viewport(), {600, 40}, {500, 60});
    const TimeRange selected{scale.timeAt(500), scale.timeAt(600)};
    CHECK(driver.model().selection() == selected);

    driver.press(GENERATE("F", "Z"));
    const TimeRange zoomed = driver.model().visibleRange();
    CHECK((zoomed.contains(selected.begin) && zoomed.contains(selected.end)));
    CHECK(zoomed.length() < selected.length() * 3 / 2);
    driver.press("Home");
    CHECK(driver.model().showsAll());

    driver.press("Alt+Left");
    CHECK(driver.model().visibleRange() == zoomed);
    driver.press("Alt+Left");
    CHECK(driver.model().showsAll());
    driver.press("Alt+Right");
    CHECK(driver.model().visibleRange() == zoomed);
    driver.press("Esc");
    CHECK(!driver.model().selection());
}

TEST_CASE("The overview's frame can be drawn, moved and resized") {
    Driver driver(recordedTrace("known"));
    auto& strip = driver.find<OverviewStrip>();
    const TimeScale whole = strip.scale();
    const auto frameIs = [&](int left, int right) {
        CHECK(whole.exactX(driver.model().visibleRange().begin) == Catch::Approx(left).margin(0.1));
        CHECK(whole.exactX(driver.model().visibleRange().end) == Catch::Approx(right).margin(0.1));
    };
    driver.drag(strip, {100, 10}, {200, 10});
    frameIs(100, 200);
    driver.drag(strip, {150, 10}, {350, 10});
    frameIs(300, 400);
    driver.drag(strip, {399, 10}, {500, 10});
    frameIs(300, 500);
    driver.click(strip, {120, 10});
    frameIs(20, 220);
}

TEST_CASE("Keys step through states and rows, follow the CPU and jump to the waker") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::pingerWakes - 100us, known::pingerWakes + 100us);
    driver.clickThread(known::ponger, known::pongerRuns + 10us);
    const auto time = [&] { return driver.model().cursor()->time; };
    driver.press("Right", 2);
    CHECK(time() == known::pongerWrites);
    driver.press("Left");
    CHECK(time() == known::pongerReturns);

    const RowProvider& rows = driver.controlFlow().provider();
    const std::size_t index = *rows.indexOf(driver.row(known::ponger));
    driver.press("Down");
    CHECK(driver.model().currentRow() == rows.list().rows[index + 1].key);
    driver.press("Up");
    CHECK(driver.model().currentRow() == driver.row(known::ponger));
    CHECK(time() == known::pongerReturns);

    driver.press("[");
    CHECK(driver.model().currentRow() == driver.row(known::pinger));
    driver.press("]");
    CHECK(driver.model().currentRow() == driver.row(known::ponger));
    CHECK(time() == known::pongerRuns);

    driver.press("K");
    CHECK(driver.model().currentRow() == driver.row(known::pinger));
    CHECK(time() == known::pingerWakes);
    driver.press("Alt+Left");
    CHECK(time() == known::pongerRuns);
}

TEST_CASE("Times can be typed and pasted in every form") {
    Driver driver(recordedTrace("known"));
    const auto enter = [&](const QString& text) {
        driver.press("G");
        driver.type(text);
        driver.press("Return");
    };
    enter("+250ms");
    CHECK(driver.model().cursor()->time == known::first + 250ms);
    enter("[1798909344.673555378]");
    CHECK(driver.model().cursor()->time == known::sleeperCalls);
    enter("17:02:24.505655830");
    CHECK(driver.model().cursor()->time == known::pingerWakes);

    QGuiApplication::clipboard()->setText(driver.find<TimeField>().text() + '\n');
    enter("+1s .. +1.1s");
    CHECK(driver.model().selection() == TimeRange{known::first + 1s, known::first + 1100ms});
    driver.press("Ctrl+V");
    CHECK(driver.model().cursor()->time == known::pingerWakes);
    CHECK(driver.model().visibleRange().contains(known::pingerWakes));

    enter("+9s");
    CHECK_CONTAINS(driver.statusMessage(), "outside the trace");
    driver.press("Escape");
    enter("0.5");
    CHECK_CONTAINS(driver.statusMessage(), "Did you mean +0.5s");
    CHECK(driver.model().cursor()->time == known::pingerWakes);
}

TEST_CASE("The ruler counts from the start or by the clock") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::sleeperCalls, known::sleeperCalls + 100us);
    CHECK(driver.find<TimeRuler>().baseText() == "+0.527 s");
    driver.choose({"View", "Wall-Clock Time"});
    CHECK(driver.find<TimeRuler>().baseText() == "17:02:24.673");
    CHECK(driver.events().cellText(driver.events().topRow(), 0).startsWith("17:02:24.673"));
}

TEST_CASE("The inspector's captions keep to one line") {
    Driver driver(recordedTrace("known"));
    driver.clickThread(known::sleeper, known::sleeperSleeps);
    const QTextCursor caption = driver.tab().view<Inspector>()->document()->find("Status");
    REQUIRE_FALSE(caption.isNull());
    CHECK(caption.block().layout()->lineCount() == 1);
}
