#include "tests/views/driver.hpp"

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

/// Goes to the program's first log line, which parse_request() writes.
EventRecord goToFirstLogLine(Driver& driver) {
    driver.model().filter().set(Filter::parse("name ~ tracef && 'request'"));
    driver.settle();
    driver.press("N");
    EventRecord event = *driver.model().inspection()->event;
    driver.choose({"Search", "Clear Filter"});
    driver.showRange(event.time - 300us, event.time + 300us);
    return event;
}

QStringList callsAt(Driver& driver, const EventRecord& event) {
    QStringList names;
    for (const auto& [key, row] : driver.controlFlow().pictures().rows) {
        for (const Slice& slice : row.slices) {
            if (slice.state == RowState::Call && threadOf(key) == event.thread && slice.range.contains(event.time))
                names << QString::fromStdString(slice.label);
        }
    }
    return names;
}

} // namespace

TEST_CASE("Calls show as binary and offset until the program is located") {
    const ScratchFolder scratch;
    const std::filesystem::path trace = scratch.copyOf("kernel-and-app");
    const ScratchFolder elsewhere;
    std::filesystem::rename(trace / "app", elsewhere.path() / "app");
    Driver driver(trace);
    const EventRecord event = goToFirstLogLine(driver);
    CHECK_CONTAINS(callsAt(driver, event).join(' '), "app+0x");

    driver.choose({"File", "Locate Program"});
    driver.answerFileDialog(elsewhere.path() / "app");
    CHECK_CONTAINS(callsAt(driver, event).join(' '), "handle_request parse_request");
}

TEST_CASE("A log line is a mark on its thread's row, and its text stays text") {
    Driver driver(recordedTrace("kernel-and-app"));
    const EventRecord event = goToFirstLogLine(driver);
    TimeGraph& graph = driver.controlFlow();
    const QPoint mark = driver.pointAt(graph, RowKey::of(event.thread), event.time) + QPoint(2, 0);
    CHECK_CONTAINS(driver.tooltip(*graph.viewport(), mark), "=SUM(A1) <b>café</b>");
    driver.click(*graph.viewport(), mark + QPoint(40, 0));
    CHECK(!driver.model().cursor()->event);
    driver.click(*graph.viewport(), mark);
    CHECK(driver.model().cursor()->event == event.position);
    CHECK_CONTAINS(driver.inspectorText(), "<b>café</b>");
}
