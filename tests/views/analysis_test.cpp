#include "tests/views/driver.hpp"

#include "tests/support/scripted_trace.hpp"
#include "views/analysis/chart_view.hpp"
#include "views/analysis/charts.hpp"
#include "views/latency/latency_view.hpp"
#include "views/statistics/statistics_view.hpp"
#include "views/why/why_view.hpp"

#include <QApplication>
#include <QAreaSeries>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScatterSeries>
#include <QToolButton>

#include <fstream>

using namespace weft;
using namespace weft::test;

namespace {

/// Works one of the views that have a table.
template <class View>
struct Analysis {
    explicit Analysis(Driver& used) : driver(used), view(*used.tab().view<View>()), table(child<FigureView>()) {}

    template <class Widget>
    Widget& child(const char* name = nullptr) const {
        return *view.template findChild<Widget*>(name);
    }

    /// With the arrow keys.
    void pick(const char* choice, const QString& text) {
        auto& box = child<QComboBox>(choice);
        const int steps = box.findText(text) - box.currentIndex();
        box.setFocus();
        driver.press(steps < 0 ? "Up" : "Down", std::abs(steps));
        REQUIRE(box.currentText() == text);
    }

    int column(const char* key) const {
        return static_cast<int>(table.table().find(key) - table.table().columns.data());
    }
    QString cell(int row, const char* key) const { return table.model()->index(row, column(key)).data().toString(); }
    int rowCount() const { return table.model()->rowCount(); }

    /// Scrolls to the first row that has this text.
    QPoint pointAt(const char* key, const QString& text, const char* clicked = nullptr) const {
        int row = 0;
        while (row < rowCount() && cell(row, key) != text)
            ++row;
        REQUIRE(row < rowCount());
        const QModelIndex index = table.model()->index(row, column(clicked ? clicked : key));
        table.scrollTo(index);
        return table.visualRect(index).center();
    }

    void click(const char* key, const QString& text, const char* clicked = nullptr) {
        driver.click(*table.viewport(), pointAt(key, text, clicked));
    }

    void sortBy(const char* key) {
        table.scrollTo(table.model()->index(0, column(key)));
        driver.click(*table.header()->viewport(), {table.header()->sectionViewportPosition(column(key)) + 12, 8});
    }

    Driver& driver;
    View& view;
    FigureView& table;
};

/// A point of the plot, by shares from its bottom left.
QPoint inPlot(const ChartView& chart, double x, double y) {
    const QRectF plot = chart.chart()->plotArea();
    return chart.mapFromScene(plot.left() + x * plot.width(), plot.bottom() - y * plot.height());
}

QString currentName(Driver& driver) {
    const ThreadRow* thread = driver.model().threadRow(driver.model().currentThread());
    return thread ? QString::fromStdString(thread->name) : QString();
}

} // namespace

TEST_CASE("Y on a wait names the priority inversion, and brings its threads together") {
    Driver driver(recordedTrace("inversion"));
    driver.clickThread(170, timestampFromNs(1798909348'700000000));
    driver.press("Y");
    auto& why = driver.find<WhyView>();
    CHECK_CONTAINS(why.toPlainText(), "control-loop (170) waited in futex for logger (168)");
    CHECK_CONTAINS(why.toPlainText(), "kept off CPU 1 by encoder (169)");
    CHECK_CONTAINS(why.toPlainText(), "This is a priority inversion");
    CHECK_CONTAINS(why.toPlainText(), "Priority inversion for 195.");
    const QStringList titles = driver.rowTitles(driver.controlFlow());
    CHECK(titles.mid(0, 3).join(' ') == "control-loop logger encoder");
    const TimeRange wait = driver.model().selection().value();
    CHECK(driver.model().path().back().range.end == wait.end);

    driver.clickLink(why, "195.3 ms");
    CHECK(currentName(driver) == "logger");
    driver.press("Esc");
    CHECK(driver.model().path().empty());
    driver.clickLink(why, "Show the path");
    CHECK(driver.model().selection() == wait);
    driver.press("Shift+Y");
    CHECK_CONTAINS(why.toPlainText(), "control-loop (170), 238.2 ms");
}

TEST_CASE("Processes that share a colour still differ in a chart") {
    Driver driver(recordedTrace("known"));
    Usage usage{driver.model().extent(), driver.model().extent().length()};
    for (const std::uint32_t process : {100, 101, 118, 136})
        usage.curves.push_back({std::to_string(process), process, {1.0}});
    ChartView chart;
    chart.setContent(usageChart(driver.model(), usage, UsageUnit::Cpus));
    const Theme theme(chart.palette());
    REQUIRE(theme.identityColour(100) == theme.identityColour(118));
    std::vector<QBrush> brushes;
    for (const QAbstractSeries* series : chart.chart()->series())
        brushes.push_back(static_cast<const QAreaSeries*>(series)->brush());
    CHECK(brushes[0] == theme.identityColour(100));
    CHECK(brushes[1] == theme.identityColour(101));
    CHECK(brushes[2].textureImage().pixelColor(1, 1) == theme.identityColour(100));
    CHECK(brushes[2].textureImage() != brushes[3].textureImage());
}

TEST_CASE("A latency leads to the timeline and to its cause, and the list stays as it was") {
    Driver driver(recordedTrace("inversion"));
    driver.press("Ctrl+5");
    Analysis<LatencyView> latencies(driver);
    const int cases = latencies.rowCount();
    REQUIRE(latencies.cell(0, "name") == "logger");
    latencies.click("name", "logger");
    CHECK(currentName(driver) == "logger");
    CHECK(driver.model().selection()->length().count() == latencies.table.table().columns.front().numbers.front());
    latencies.click("name", "logger", "why");
    CHECK_CONTAINS(driver.find<WhyView>().toPlainText(), "kept off CPU 1 by encoder");
    CHECK(latencies.rowCount() == cases);
    driver.press("Down");
    CHECK(currentName(driver) == latencies.cell(1, "name"));
}

TEST_CASE("A call's row leads to its cases, a bar lists its own, and they can be exported") {
    Driver driver(recordedTrace("known"));
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    statistics.pick("table-choice", "System calls");
    statistics.click("name", "pwrite64");
    driver.press("Return");
    Analysis<LatencyView> latencies(driver);
    REQUIRE(latencies.rowCount() == 40);
    CHECK(latencies.cell(0, "object") == "/dev/vdb");
    CHECK_CONTAINS(latencies.child<QLabel>("latency-summary").text(), "40 cases");

    auto& histogram = latencies.child<ChartView>("histogram");
    const QPoint lastBar = inPlot(histogram, 0.98, 0.5);
    const QString longest = latencies.cell(0, "duration_ns");
    const int inBar = driver.tooltip(*histogram.viewport(), lastBar).section(' ', 0, 0).toInt();
    driver.click(*histogram.viewport(), lastBar);
    CHECK(latencies.rowCount() == inBar);
    CHECK((inBar > 0 && inBar < 40 && latencies.cell(0, "duration_ns") == longest));

    const ScratchFolder folder;
    driver.click(latencies.child<QToolButton>("export-latencies-button"));
    driver.answerFileDialog(folder.path() / "cases.csv");
    std::ifstream file(folder.path() / "cases.csv");
    const std::string csv(std::istreambuf_iterator<char>(file), {});
    CHECK(csv.starts_with("duration_ns,name,comm,tid"));
    CHECK(std::count(csv.begin(), csv.end(), '\n') == inBar + 1);

    auto& scatter = latencies.child<ChartView>("scatter");
    const QPointF worst = qobject_cast<QScatterSeries*>(scatter.chart()->series().front())->at(0);
    driver.click(*scatter.viewport(), scatter.mapFromScene(scatter.chart()->mapToPosition(worst)));
    CHECK(currentName(driver) == "disk-io");

    driver.rightClick(*latencies.table.viewport(), latencies.pointAt("duration_ns", longest));
    driver.choose({"Disk Requests"});
    CHECK(latencies.cell(0, "name") == "vdb");
    CHECK(latencies.cell(0, "operation") == "write");
}

TEST_CASE("Statistics sort, copy, and lead to a thread and its own calls") {
    Driver driver(recordedTrace("known"));
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    CHECK(statistics.cell(0, "name").startsWith("spinner-"));
    statistics.sortBy("timeslices");
    statistics.sortBy("timeslices");
    CHECK(statistics.cell(0, "timeslices") == "0");
    statistics.sortBy("written_bytes");
    statistics.click("name", "writer");
    CHECK(currentName(driver) == "writer");
    driver.press("Ctrl+C");
    const QStringList copied = QApplication::clipboard()->text().trimmed().split('\n');
    REQUIRE(copied.size() == 2);
    CHECK(copied[1].startsWith("writer\t147\t"));

    driver.press("Return");
    CHECK(statistics.table.table().name == "syscalls");
    CHECK(statistics.cell(0, "name") == "write");
    CHECK(statistics.cell(0, "errors") == "7");
    driver.click(statistics.child<QToolButton>("scope-thread"));
    CHECK(statistics.cell(0, "name") != "write");
}

TEST_CASE("The button that narrows the statistics names the current thread once it is in sight") {
    Driver driver(recordedTrace("known"));
    const Analysis<StatisticsView> statistics(driver);
    const auto& button = statistics.child<QToolButton>("scope-thread");
    driver.clickThread(known::sleeper, known::sleeperCalls);
    CHECK(button.text() == "Narrow to one thread");
    driver.press("Ctrl+4");
    CHECK(button.text() == "Narrow to sleeper (150)");
    driver.clickThread(known::pinger, known::sleeperCalls);
    CHECK_CONTAINS(button.text(), "(151)");
}

TEST_CASE("Statistics follow the selection and the view, and a drag on the chart sets the view") {
    Driver driver(recordedTrace("known"));
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    statistics.pick("table-choice", "System");
    const auto duration = [&] { return statistics.table.model()->index(2, 1).data().toString(); };
    CHECK(duration() == "1.456 s");
    auto& chart = statistics.child<ChartView>();
    driver.drag(*chart.viewport(), inPlot(chart, 0.25, 0.5), inPlot(chart, 0.5, 0.5));
    const auto shareOf = [](Timestamp time) {
        return std::chrono::duration<double>(time - known::first) / (known::last - known::first);
    };
    CHECK(shareOf(driver.model().visibleRange().begin) == Catch::Approx(0.25).margin(0.01));
    CHECK(shareOf(driver.model().visibleRange().end) == Catch::Approx(0.5).margin(0.01));
    CHECK(duration().startsWith("3"));

    driver.model().setSelection(TimeRange{known::sleeperCalls, known::sleeperSleeps});
    driver.settle();
    CHECK(duration() == "57.54 µs");
    statistics.pick("scope-range", "Whole trace");
    CHECK(duration() == "1.456 s");
}

TEST_CASE("A CPU's row leads to the threads and interrupts that took it") {
    Driver driver(recordedTrace("inversion"));
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    statistics.pick("table-choice", "CPUs");
    statistics.click("cpu", "1");
    driver.press("Return");
    CHECK(statistics.cell(0, "name") == "encoder");
    statistics.pick("table-choice", "IRQs");
    const QString ticks = statistics.cell(0, "count");
    statistics.click("name", "local_timer");
    driver.press("Return");
    Analysis<LatencyView> latencies(driver);
    CHECK_CONTAINS(latencies.child<QLabel>("latency-summary").text(), ticks + " cases");
    latencies.click("cpu", "1");
    CHECK(driver.model().currentRow() == driver.resource("CPU 1"));
}

TEST_CASE("Events are grouped under the filter, and a group leads to its events") {
    Driver driver(recordedTrace("known"));
    driver.model().narrowFilter("name == syscall_exit_write && fields.ret < 0");
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    statistics.pick("table-choice", "Events grouped by…");
    CHECK(statistics.cell(0, "count") == "7");
    statistics.click("comm", "writer");
    driver.press("Return");
    CHECK(driver.model().filter().progress().matches == 7);

    driver.press("Ctrl+4");
    statistics.child<QLineEdit>("group-by").setFocus();
    driver.type(", colour");
    driver.press("Return");
    CHECK_CONTAINS(statistics.table.findChild<QLabel*>()->text(), "colour");
}

TEST_CASE("What was not recorded is unknown, and names stay text") {
    ScriptedTrace script;
    script.at(10).event("sched_switch", {{"prev_tid", 0}, {"next_tid", 5}, {"next_comm", "<b>x</b>"}});
    script.at(900).event("sched_switch", {{"prev_tid", 5}, {"next_tid", 0}, {"next_comm", "idle"}});
    Driver driver(script.write());
    driver.press("Ctrl+4");
    Analysis<StatisticsView> statistics(driver);
    CHECK(statistics.cell(0, "cpu_ns") == "890 ns");
    CHECK(statistics.cell(0, "user_ns") == "unknown");
    CHECK(statistics.child<ChartView>().chart()->series().front()->name() == "&lt;b&gt;x&lt;/b&gt; (5)");
    statistics.click("name", "<b>x</b>");
    driver.press("Y");
    CHECK_CONTAINS(driver.find<WhyView>().toPlainText(), "<b>x</b> (5) ran");
    statistics.pick("table-choice", "Disks");
    CHECK_CONTAINS(statistics.table.findChild<QLabel*>()->text(), "block_rq");
}
