#include "tests/support/reading_gate.hpp"
#include "tests/views/driver.hpp"

#include "app/window/docked_views.hpp"
#include "app/window/launch.hpp"
#include "app/window/preferences.hpp"
#include "app/window/recent_traces.hpp"
#include "app/window/start_page.hpp"
#include "views/properties/properties_view.hpp"
#include "views/time_panel/banner.hpp"
#include "views/time_panel/overview_strip.hpp"

#include <QApplication>
#include <QDialog>
#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QTabBar>
#include <QTextDocumentFragment>
#include <QToolBar>
#include <QToolButton>
#include <QWindow>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

std::pair<int, QString> launch(Driver& driver, const LaunchOptions& options) {
    std::optional<std::pair<int, QString>> outcome;
    const Launch running(driver.window(), options);
    QObject::connect(&running, &Launch::finished, [&](int status, const QString& text) { outcome = {status, text}; });
    driver.waitUntil([&] { return outcome.has_value(); });
    return *outcome;
}

} // namespace

TEST_CASE("The start page opens the demo, and lists it as recent afterwards") {
    Driver driver;
    CHECK_CONTAINS(driver.find<QLabel>("recording-commands").text(), "lttng enable-event --kernel");
    driver.click(driver.find<QPushButton>("start-open-demo"));
    CHECK(driver.tab().title() == "demo");
    CHECK(driver.events().rowCount() > 10'000);

    driver.press("Ctrl+W");
    auto& recent = driver.find<QListWidget>("recent-traces");
    CHECK(recent.item(0)->text().endsWith("/demo"));
    driver.click(*recent.viewport(), recent.visualItemRect(recent.item(0)).center());
    CHECK(driver.tab().title() == "demo");
}

TEST_CASE("A trace that is one file opens from the start page, and can join a tab") {
    Driver driver;
    driver.click(driver.find<QPushButton>("start-open-file"));
    driver.answerFileDialog(recordedTrace("ftrace-v7.dat"));
    CHECK(driver.tab().title() == "ftrace-v7.dat");
    driver.choose({"File", "Add to This Tab", "Trace File"});
    driver.answerFileDialog(recordedTrace("ftrace-v6.dat"));
    CHECK(driver.tab().title() == "ftrace-v7.dat + ftrace-v6.dat");
}

TEST_CASE("A banner names a damaged file, and a sound trace has none") {
    const ScratchFolder scratch;
    const std::filesystem::path trace = scratch.copyOf("known");
    Driver driver(trace);
    CHECK_THROWS(driver.find<Banner>());
    CHECK(driver.find<OverviewStrip>().whyNoLoad().isEmpty());
    driver.press("Ctrl+W");

    std::filesystem::resize_file(trace / "kernel/chan_1", 3000);
    driver.window().open({trace});
    driver.settle();
    CHECK_CONTAINS(driver.find<Banner>().text(), "chan_1 is cut short: its events after 17989");
}

TEST_CASE("Without context switches, the overview says why it shows no load") {
    Driver driver(recordedTrace("kernel-and-app") / "ust");
    CHECK_CONTAINS(driver.find<OverviewStrip>().whyNoLoad(), "context switches");
}

TEST_CASE("The command line can ask for every view, and one with charts gets its height") {
    std::vector<QString> names{"control-flow", "resources"};
    for (const DockedView& view : dockedViews())
        names.push_back(view.name);
    CHECK(names == std::vector<QString>(viewNames.begin(), viewNames.end()));

    const ScratchFolder scratch;
    const int heightByKey = [] {
        Driver other(recordedTrace("known"));
        other.press("Ctrl+4");
        return other.find<QDockWidget>("statistics").height();
    }();
    Driver driver;
    launch(driver, {.traces = {recordedTrace("known")}, .view = "statistics", .screenshot = scratch.path() / "a.png"});
    CHECK(driver.find<QDockWidget>("statistics").height() == heightByKey);
}

TEST_CASE("Traces open by menu and by drop, each in a tab of its own") {
    Driver driver;
    driver.choose({"File", "Open Trace Folder"});
    driver.answerFileDialog(recordedTrace("known"));
    CHECK(driver.events().rowCount() == known::events);
    driver.press("W");
    const TimeRange zoomed = driver.model().visibleRange();

    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(fromPath(recordedTrace("inversion")))});
    const QPoint at = driver.window().rect().center();
    QDragEnterEvent enter(at, Qt::CopyAction | Qt::MoveAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent drop(at, Qt::CopyAction | Qt::MoveAction, &dropped, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(driver.window().windowHandle(), &enter);
    QApplication::sendEvent(driver.window().windowHandle(), &drop);
    driver.settle();
    CHECK(drop.dropAction() == Qt::CopyAction);
    CHECK(driver.rowTitles(driver.controlFlow()).contains("control-loop"));
    CHECK(driver.model().showsAll());

    auto& tabs = driver.find<QTabBar>("trace-tabs");
    REQUIRE(tabs.count() == 2);
    driver.click(tabs, tabs.tabRect(0).center() - QPoint(10, 0));
    CHECK(driver.tab().title() == "known");
    CHECK(driver.model().visibleRange() == zoomed);
    CHECK(driver.controlFlow().isVisible());
}

TEST_CASE("A trace can be added to a tab, and an unreadable one leaves the tab as it was") {
    Driver driver(recordedTrace("kernel-and-app") / "kernel");
    const std::uint64_t kernelEvents = driver.events().rowCount();

    const ScratchFolder empty;
    driver.choose({"File", "Add to This Tab", "Trace Folder"});
    driver.answerFileDialog(empty.path() / "");
    CHECK(driver.events().rowCount() == kernelEvents);

    driver.choose({"File", "Add to This Tab", "Trace Folder"});
    driver.answerFileDialog(recordedTrace("kernel-and-app") / "ust");
    CHECK(driver.tab().title() == "kernel + ust");
    CHECK(driver.events().rowCount() > kernelEvents);
    CHECK(driver.window().findChild<QTabBar*>("trace-tabs")->count() == 1);
}

TEST_CASE("A folder without a trace is named in one sentence on the start page") {
    const ScratchFolder empty;
    Driver driver(empty.path());
    CHECK(driver.window().currentTab() == nullptr);
    CHECK(driver.find<StartPage>().isVisible());
    CHECK_CONTAINS(driver.find<QLabel>("open-error").text(), fromPath(empty.path()));
    CHECK(recentTraces().empty());
}

TEST_CASE("Reading shows its progress and can be stopped") {
    const ScratchFolder scratch;
    Driver driver;
    TraceModel& model = driver.window().openWith(ReadingGate(1).guard({.paths = {scratch.copyOf("known")}})).model;
    CHECK(driver.find<QProgressBar>().value() == 0);
    driver.waitUntil([&] { return model.status().events > 0; });
    CHECK(model.isReading());
    driver.find<QToolButton>("stop-reading").click();
    driver.waitUntil([&] { return !model.isReading(); });
    driver.settle();
    CHECK(model.status().phase == Phase::Stopped);
    CHECK(model.status().events < 25'042);
    CHECK_THROWS(driver.find<QProgressBar>());
}

TEST_CASE("The command line sets the range, the cursor and the view, and gets a screenshot") {
    const ScratchFolder scratch;
    Driver driver;
    const auto outcome = launch(driver, {.traces = {recordedTrace("known")},
                                         .begin = "+500ms",
                                         .end = "+502ms",
                                         .at = "+501ms",
                                         .filter = "name == sched_switch",
                                         .view = "resources",
                                         .screenshot = scratch.path() / "window.png"});
    CHECK(outcome.first == 0);
    CHECK(driver.events().rowCount() == 2'212);
    CHECK(driver.model().visibleRange() == TimeRange{known::first + 500ms, known::first + 502ms});
    CHECK(driver.model().cursor()->time == known::first + 501ms);
    CHECK(driver.resources().height() > driver.controlFlow().height());
    CHECK(QImage(fromPath(scratch.path() / "window.png")).convertToFormat(QImage::Format_RGB32) ==
          driver.window().grab().toImage().convertToFormat(QImage::Format_RGB32));
}

TEST_CASE("A wrong call ends with status 2, and an unreadable trace with 1") {
    const ScratchFolder scratch;
    Driver driver;
    const Paths trace{recordedTrace("known")};
    const auto [status, sentence] = launch(driver, {.traces = trace, .at = "noon"});
    CHECK(status == 2);
    CHECK_CONTAINS(sentence, "--at");
    CHECK(launch(driver, {.traces = trace, .begin = "+1s", .end = "+1ms"}).first == 2);
    CHECK(launch(driver, {.traces = trace, .view = "nothing"}).first == 2);
    CHECK(launch(driver, {.traces = trace, .filter = "(cpu == 1"}).first == 2);
    CHECK(launch(driver, {.traces = {scratch.path()}, .screenshot = scratch.path() / "a.png"}).first == 1);
    CHECK(!std::filesystem::exists(scratch.path() / "a.png"));
}

TEST_CASE("A time outside the trace gets a warning, and the window opens") {
    const ScratchFolder scratch;
    Driver driver;
    const LaunchOptions options{
        .traces = {recordedTrace("known")}, .at = "0.5", .screenshot = scratch.path() / "a.png"};
    CHECK(launch(driver, options).first == 0);
    CHECK_CONTAINS(driver.statusMessage(), "--at 0.5 is outside the trace. Did you mean +0.5s");
    CHECK(driver.model().cursor()->time == known::first);
}

TEST_CASE("The properties tell where a trace is from and what it lost") {
    Driver driver(recordedTrace("lost-events"));
    driver.press("Alt+Return");
    const QString text = driver.find<PropertiesView>().toPlainText().simplified();
    CHECK_CONTAINS(text, "Lost events 14,831");
    CHECK_CONTAINS(text, "Host demo");
    CHECK_CONTAINS(text, "Kernel 6.1");
    CHECK_CONTAINS(text, "Streams 4");
}

TEST_CASE("The layout of the docks and the colours are remembered") {
    {
        Driver driver(recordedTrace("known"));
        auto& dock = driver.find<QDockWidget>("events");
        driver.click(*dock.findChild<QAbstractButton*>("qt_dockwidget_closebutton"));
        driver.choose({"Window", "Colours", "Dark"});
        CHECK(driver.controlFlow().grab().toImage().pixelColor(1, 1).lightness() < 64);
        driver.window().close();
    }
    Driver driver(recordedTrace("known"), Driver::Past::Kept);
    CHECK(!driver.events().isVisible());
    CHECK(colourScheme() == ColourScheme::Dark);
    driver.choose({"Window", "Reset Layout"});
    CHECK(driver.events().isVisible());
    driver.choose({"Window", "Colours", "Light"});
    CHECK(driver.controlFlow().grab().toImage().pixelColor(1, 1).lightness() > 192);
}

TEST_CASE("Each tool has an icon and a menu item, no key has two meanings, and ? lists the keys") {
    Driver driver(recordedTrace("known"));
    for (const QAction* tool : driver.find<QToolBar>().actions()) {
        if (tool->text().isEmpty())
            continue;
        CAPTURE(tool->text());
        const QImage picture = tool->icon().pixmap(18).toImage();
        QImage blank = picture;
        blank.fill(Qt::transparent);
        CHECK(picture != blank);
        const QList<QObject*> places = tool->associatedObjects();
        CHECK(std::any_of(places.begin(), places.end(), [](QObject* place) { return place->inherits("QMenu"); }));
    }
    std::set<QKeySequence> keys;
    for (const QAction* action : driver.window().findChildren<QAction*>(Qt::FindDirectChildrenOnly)) {
        CAPTURE(action->text());
        for (const QKeySequence& key : action->shortcuts())
            CHECK(keys.insert(key).second);
    }
    driver.type("?");
    QString listed;
    for (const QLabel* column : driver.find<QDialog>("key-list").findChildren<QLabel*>())
        listed += QTextDocumentFragment::fromHtml(column->text()).toPlainText().simplified();
    CHECK_CONTAINS(listed, "K To Waker");
}
