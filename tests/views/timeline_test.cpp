#include "tests/views/driver.hpp"

#include "views/time_panel/timeline_panel.hpp"

#include <QFile>
#include <QLabel>
#include <QXmlStreamReader>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

QColor colourOf(Driver& driver, RowState state) {
    return Theme(driver.window().palette()).look(state).colour;
}

/// The number of pixels of `colour` in a widget.
int countPixels(QWidget& widget, const QColor& colour) {
    const QImage image = widget.grab().toImage();
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            count += image.pixel(x, y) == colour.rgb() ? 1 : 0;
    }
    return count;
}

} // namespace

TEST_CASE("Zooming at the pointer and clicking show a thread's state in every view") {
    Driver driver(recordedTrace("known"));
    TimeGraph& graph = driver.controlFlow();
    CHECK(driver.model().visibleRange() == TimeRange{known::first, known::last});
    const Timestamp inCall = known::sleeperCalls + 30us;
    while (driver.model().visibleRange().length() > 1ms) {
        driver.wheel(*graph.viewport(), driver.pointAt(graph, driver.row(known::sleeper), inCall), 2,
                     Qt::ControlModifier);
        REQUIRE(driver.model().visibleRange().contains(inCall));
    }
    CHECK(driver.colourAt(graph, driver.row(known::sleeper), inCall) == colourOf(driver, RowState::Syscall));
    CHECK(driver.colourAt(graph, driver.row(known::sleeper), known::sleeperCalls - 20us) ==
          colourOf(driver, RowState::User));
    CHECK(driver.colourAt(graph, driver.row(known::sleeper), known::sleeperSleeps + 20us) ==
          colourOf(driver, RowState::Sleeping));

    driver.clickThread(known::sleeper, inCall);
    CHECK_CONTAINS(driver.inspectorText(), "sleeper (150) Status Running on CPU 0");
    CHECK_CONTAINS(driver.inspectorText(), "Mode syscall clock_nanosleep");
    CHECK(driver.events().currentRow() == 15'044);

    driver.clickThread(known::sleeper, known::sleeperSleeps + 20us);
    CHECK_CONTAINS(driver.inspectorText(), "Status Sleeping");
    CHECK_CONTAINS(driver.inspectorText(), "Woken by local_timer");
    CHECK_CONTAINS(driver.inspectorText(), "which_clock 0");
}

TEST_CASE("W and S zoom at the pointer from the whole trace to nanoseconds and back") {
    Driver driver(recordedTrace("known"));
    TimeGraph& graph = driver.controlFlow();
    const QPoint pointer(graph.rowGeometry().scale.left + 200, 30);
    const Timestamp under = graph.rowGeometry().scale.timeAt(pointer.x());
    driver.hover(*graph.viewport(), pointer);
    driver.press("W", 60);
    CHECK(driver.model().visibleRange().length() <= 20ns);
    CHECK(driver.model().visibleRange().contains(under));
    driver.press("S", 60);
    CHECK(driver.model().showsAll());
}

TEST_CASE("A, D and dragging pan, and stop at the ends of the trace") {
    Driver driver(recordedTrace("known"));
    QWidget& plot = *driver.controlFlow().viewport();
    driver.showRange(known::first + 500ms, known::first + 600ms);
    const auto begin = [&] { return driver.model().visibleRange().begin - known::first; };
    driver.press("D");
    CHECK(begin() > 500ms);
    driver.press("A");
    CHECK(begin() == 500ms);

    const Timestamp grabbed = driver.controlFlow().rowGeometry().scale.timeAt(500);
    driver.drag(plot, {500, 30}, {400, 30}, Qt::MiddleButton);
    driver.drag(plot, {400, 30}, {300, 30}, Qt::LeftButton, Qt::ShiftModifier);
    CHECK(driver.controlFlow().rowGeometry().scale.exactX(grabbed) == Catch::Approx(300).margin(0.1));
    CHECK(!driver.model().selection());

    driver.press("A", 60);
    CHECK(driver.model().visibleRange() == TimeRange{known::first, known::first + 100ms});
}

TEST_CASE("A click on a CPU's slice selects the thread that runs there") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::sleeperCalls - 200us, known::sleeperCalls + 200us);
    TimeGraph& resources = driver.resources();
    CHECK(resources.rowGeometry().scale.x(known::sleeperCalls) ==
          driver.controlFlow().rowGeometry().scale.x(known::sleeperCalls));
    CHECK(driver.colourAt(resources, driver.resource("CPU 0"), known::sleeperCalls) ==
          Theme(driver.window().palette()).identityColour(known::sleeper));
    driver.click(*resources.viewport(), driver.pointAt(resources, driver.resource("CPU 0"), known::sleeperCalls));
    CHECK(driver.controlFlow().provider().currentKey() == driver.row(known::sleeper));
    CHECK_CONTAINS(driver.inspectorText(), "sleeper (150) Status Running on CPU 0");
}

TEST_CASE("A CPU unfolds to its handlers, and disks have rows") {
    Driver driver(recordedTrace("known"));
    TimeGraph& resources = driver.resources();
    CHECK(driver.rowTitles(resources).mid(0, 4) == QStringList{"CPU 0", "CPU 1", "CPU 2", "CPU 3"});
    CHECK(driver.rowTitles(resources).contains("vdb"));
    driver.click(*resources.viewport(), {8, 8});
    CHECK_CONTAINS(driver.rowTitles(resources).join(' ').section("CPU 1", 0, 0), "local_timer");
    CHECK_CONTAINS(driver.rowTitles(resources).join(' ').section("CPU 1", 0, 0), "RCU");
}

TEST_CASE("A tooltip names the state, its call and its duration") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::sleeperCalls - 200us, known::sleeperCalls + 200us);
    TimeGraph& graph = driver.controlFlow();
    const QString text = driver.tooltip(*graph.viewport(),
                                        driver.pointAt(graph, driver.row(known::sleeper), known::sleeperCalls + 30us));
    CHECK_CONTAINS(text, "clock_nanosleep");
    CHECK_CONTAINS(text, "Duration 57.54 µs");
}

TEST_CASE("The inspector links to the waker and the parent") {
    Driver driver(recordedTrace("known"));
    driver.showRange(known::pingerWakes - 100us, known::pingerWakes + 100us);
    driver.clickThread(known::ponger, known::pingerWakes - 20us);
    driver.clickLink(driver.find<Inspector>(), "pinger (151)");
    CHECK(driver.model().currentThread() == driver.thread(known::pinger));
    CHECK(driver.model().cursor()->time == known::pingerWakes);
    CHECK_CONTAINS(driver.inspectorText(), "Mode syscall write");
    CHECK_CONTAINS(driver.inspectorText(), "Open files");
    driver.clickLink(driver.find<Inspector>(), "(145)");
    CHECK(driver.model().currentThread() == driver.thread(145));
}

TEST_CASE("Arrows show the current thread's wake-ups, and handovers on request") {
    Driver driver(recordedTrace("known"));
    TimeGraph& graph = driver.controlFlow();
    driver.showRange(known::pingerWakes - 30us, known::pingerWakes + 50us);
    const auto betweenRows = [&](Timestamp from, Timestamp to) {
        const QPoint a = driver.pointAt(graph, driver.row(known::pinger), from);
        const QPoint b = driver.pointAt(graph, driver.row(known::ponger), to);
        return graph.viewport()->grab(QRect::span(a, b).adjusted(-2, 0, 2, 0)).toImage();
    };
    driver.clickThread(known::ponger, known::pingerWakes - 25us);
    const QImage withoutHandover = betweenRows(known::pongerRuns, known::pongerRuns);
    driver.press("X");
    CHECK(betweenRows(known::pongerRuns, known::pongerRuns) != withoutHandover);
    driver.press("X");
    CHECK(betweenRows(known::pongerRuns, known::pongerRuns) == withoutHandover);

    const QImage withWakeup = betweenRows(known::pingerWakes, known::pingerWakes + 5us);
    const auto darkest = [](const QImage& image) {
        int lightness = 255;
        for (int i = 0; i < image.width() * image.height(); ++i)
            lightness = std::min(lightness, image.pixelColor(i % image.width(), i / image.width()).lightness());
        return lightness;
    };
    driver.clickThread(149, known::pingerWakes - 25us);
    CHECK(darkest(withWakeup) < darkest(betweenRows(known::pingerWakes, known::pingerWakes + 5us)));
}

TEST_CASE("Lost events and uncovered time are marked in both views") {
    const auto [trace, state] =
        GENERATE(std::pair("lost-events", RowState::Lost), std::pair("snapshot", RowState::Uncovered));
    Driver driver(recordedTrace(trace));
    for (TimeGraph* graph : {&driver.controlFlow(), &driver.resources()}) {
        CHECK(graph->statesInView()[raw(state)]);
        CHECK(countPixels(*graph, colourOf(driver, state)) > 30);
    }
}

TEST_CASE("A trace without losses has no mark of them") {
    Driver driver(recordedTrace("known"));
    CHECK(countPixels(driver.controlFlow(), colourOf(driver, RowState::Lost)) == 0);
}

TEST_CASE("Views say which events were not recorded") {
    Driver driver(recordedTrace("kernel-and-app") / "ust");
    CHECK_CONTAINS(driver.find<QLabel>("timeline-warning").text(), "lttng enable-event --kernel sched_switch");
    const QLabel* explanation = driver.resources().findChild<QLabel*>();
    CHECK(explanation->isVisible());
    CHECK_CONTAINS(explanation->text(), "lttng enable-event");
}

TEST_CASE("A path brings its threads together and is drawn over them") {
    Driver driver(recordedTrace("known"));
    driver.model().setPath({{driver.thread(known::sleeper), {known::first + 400ms, known::first + 500ms}},
                            {driver.thread(known::pinger), {known::first + 500ms, known::first + 600ms}}});
    driver.settle();
    CHECK(driver.rowTitles(driver.controlFlow()).mid(0, 2) == QStringList{"sleeper", "pinger"});
    CHECK(countPixels(driver.controlFlow(), colourOf(driver, RowState::Lost)) > 200);
    driver.press("Esc");
    CHECK(driver.controlFlow().provider().list().pinned == 0);
}

TEST_CASE("The timeline exports as PNG and as SVG") {
    const ScratchFolder scratch;
    Driver driver(recordedTrace("known"));
    driver.showRange(known::sleeperCalls - 100us, known::sleeperCalls + 100us);
    driver.clickThread(known::sleeper, known::sleeperCalls);
    for (const char* name : {"timeline.png", "timeline.svg"}) {
        driver.choose({"File", "Export Timeline"});
        driver.answerFileDialog(scratch.path() / name);
        CHECK_CONTAINS(driver.statusMessage(), "Saved");
    }
    const QImage picture(fromPath(scratch.path() / "timeline.png"));
    REQUIRE(picture.width() == driver.tab().view<TimelinePanel>()->width());
    const int x = driver.controlFlow().rowGeometry().scale.x(known::sleeperCalls + 30us);
    int barHeight = 0;
    for (int y = 0; y < picture.height(); ++y)
        barHeight += picture.pixelColor(x, y) == colourOf(driver, RowState::Syscall) ? 1 : 0;
    CHECK(barHeight > 3);

    QFile svg(fromPath(scratch.path() / "timeline.svg"));
    REQUIRE(svg.open(QIODevice::ReadOnly));
    QXmlStreamReader reader(&svg);
    QStringList texts;
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText().trimmed();
    }
    CHECK(!reader.hasError());
    CHECK(texts.contains("sleeper"));
    CHECK(texts.contains("clock_nanosleep"));
}
