#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <algorithm>

using namespace weft;
using namespace weft::test;

TEST_CASE("no state runs through lost events") {
    ScriptedTrace script;
    script.enableAllCalls().at(1, 1).switchTo(7, 8).enter("write");
    script.at(10).switchTo(4, 5).call("open", {{"filename", "/a"}}, 3).enter("read").loseUntil(50, 9);
    script.at(60).leave("read", 0).at(70).switchTo(6, 7);
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 10) == "user syscall:read");

    CHECK_FALSE(trace.snapshot(30).cpus.at(0).tid);
    CHECK(trace.statusOf(5, 30) == "unknown");
    CHECK(trace.stackOf(5, 30) == "unknown");
    CHECK(trace.filesOf(5, 30).empty());
    CHECK(trace.statusOf(7, 30) == "unknown");
    CHECK(trace.rowState("CPU 0", 30) == RowState::Unknown);
    CHECK(trace.rowState("Missing events", 30) == RowState::Lost);
    // The other CPU's thread was in sight all along.
    CHECK(trace.stackOf(8, 30) == "user syscall:write");

    CHECK(trace.snapshot(55).cpus.at(0).tid == 6);
    CHECK(trace.stackOf(6, 60) == "user");
    CHECK(trace.rowState("Missing events", 55) == RowState::Absent);
    CHECK(trace.statusOf(7, 70) == "running");
}

TEST_CASE("within lost events, a thread's last event is the one before them") {
    ScriptedTrace script;
    script.enableAllCalls().at(10).switchTo(4, 5).at(12).enter("read").loseUntil(50, 9).at(70).switchTo(6, 7);
    CHECK(OpenedTrace(script).inspect(5, 30).event.value().name == "syscall_entry_read");
}

TEST_CASE("between two losses with no switch, the thread is unknown") {
    ScriptedTrace script;
    script.at(1).switchTo(4, 5).loseUntil(10, 1).at(20).leave("read", 0).loseUntil(30, 1).at(40).switchTo(6, 0);
    CHECK_FALSE(OpenedTrace(script).events().at(1).tid);
}

TEST_CASE("a switch that contradicts the last one repairs the state") {
    ScriptedTrace script;
    script.at(1).switchTo(4, 5).at(2, 1).switchTo(0, 5, 0).at(3).switchTo(6, 0);
    OpenedTrace trace(script);
    CHECK_FALSE(trace.snapshot(2).cpus.at(0).tid);
    CHECK(trace.snapshot(3).cpus.at(1).tid == 5);
    CHECK(trace.statusOf(6, 3) == "sleeping");
}

TEST_CASE("a snapshot's CPUs may cover different times") {
    ScriptedTrace script;
    script.at(10).event("irq_handler_exit").switchTo(5, 4).at(50, 1).beginStream().at(60, 1).switchTo(5, 0);
    OpenedTrace trace(script);
    CHECK(trace.status().read == TimeRange{timestampFromNs(10), timestampFromNs(60)});
    CHECK(trace.snapshot(20).cpus.at(0).tid == 4);
    CHECK_FALSE(trace.snapshot(20).cpus.at(1).tid);
    CHECK(trace.rowState("Missing events", 20) == RowState::Uncovered);
    CHECK(trace.snapshot(50).cpus.at(1).tid == 5);
    CHECK(trace.rowState("Missing events", 50) == RowState::Absent);
}

TEST_CASE("a sound trace has no gaps, and a recording with losses has them") {
    const auto gapRows = [](std::string_view name) {
        const RowCatalog catalog = OpenedTrace({.paths = {recordedTrace(name)}}).catalog();
        return std::ranges::count(catalog.resources, RowKind::Gaps,
                                  [](const ResourceRow& row) { return row.key.kind; });
    };
    CHECK(gapRows("known") == 0);
    CHECK(gapRows("rotated") == 0);
    CHECK(gapRows("perf-ctf") == 0);
    CHECK(gapRows("lost-events") > 0);
    CHECK(gapRows("snapshot") > 0);
}

TEST_CASE("threads that die or are freed in a gap do not stay for ever") {
    ScriptedTrace script;
    script.at(1).exit(4).switchTo(4, 5, 32).loseUntil(10, 9).at(20).free(5).switchTo(6, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(4, 1) == "zombie");
    CHECK_FALSE(trace.lives(4, 15));
    CHECK(trace.lives(5, 15));
    CHECK_FALSE(trace.lives(5, 20));
}

TEST_CASE("a gap on one CPU leaves another's frequency unknown") {
    ScriptedTrace script;
    script.at(1)
        .event("power_cpu_frequency", {{"state", 800'000}, {"cpu_id", 1}})
        .loseUntil(10, 1)
        .at(20)
        .switchTo(5, 0);
    OpenedTrace trace(script);
    CHECK(trace.snapshot(1).cpus.at(1).frequencyKHz == 800'000U);
    CHECK_FALSE(trace.snapshot(20).cpus.at(1).frequencyKHz);
}

TEST_CASE("a perf recording of one program does not show what it switched to as running on") {
    ScriptedTrace script(ScriptedTrace::Environment{{"tracer_name", "perf"}});
    for (const int time : {10, 50, 90}) {
        script.at(time).event("sched:sched_stat_runtime", {{"common_pid", 5}, {"pid", 5}});
        script.at(time + 5).event("sched:sched_switch",
                                  {{"common_pid", 5}, {"prev_pid", 5}, {"prev_state", 1}, {"next_pid", 7}});
    }
    script.at(100, 1).event("sched:sched_stat_runtime", {{"common_pid", 5}, {"pid", 5}});
    OpenedTrace trace(script);
    CHECK(trace.snapshot(12).cpus.at(0).tid == 5);
    // Nothing shows when it ran again, which may be long before its next event.
    CHECK(trace.statusOf(5, 30) == "unknown");
    for (const int time : {30, 99}) {
        CHECK(trace.statusOf(7, time) == "unknown");
        CHECK_FALSE(trace.snapshot(time).cpus.at(0).tid);
    }
}
