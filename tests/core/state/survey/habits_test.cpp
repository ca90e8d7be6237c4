#include "core/analysis/latency/latency.hpp"
#include "tests/core/analysis/analysis_support.hpp"
#include "tests/support/catch.hpp"

using namespace weft;
using namespace weft::test;

namespace {

using Environment = ScriptedTrace::Environment;
constexpr std::int64_t ms = 1'000'000;

const Environment ftrace{{"tracer_name", "ftrace"}, {"machine", "x86_64"}};

ScriptedTrace& change(ScriptedTrace& script, int from, int to, int state = 1) {
    return script.event("sched:sched_switch", {{"common_pid", from},
                                               {"prev_comm", "t" + std::to_string(from)},
                                               {"prev_pid", from},
                                               {"prev_state", state},
                                               {"next_comm", "t" + std::to_string(to)},
                                               {"next_pid", to}});
}

std::uint64_t countOf(OpenedTrace& trace, SpanKind kind) {
    return trace.ask<Latencies>(requestLatencies, LatencyQuery{kind}).count;
}

std::int64_t systemFigure(OpenedTrace& trace, std::string_view key) {
    return statisticsOf(trace)->table("system").find(key)->numbers.at(0);
}

} // namespace

TEST_CASE("declared events that never occur are not taken as recorded") {
    ScriptedTrace script(ftrace);
    script.declare("sched:sched_wakeup", {{"pid", 0}}).declare("irq:irq_handler_entry", {{"irq", 0}});
    script.declare("irq:irq_handler_exit").declare("raw_syscalls:sys_enter", {{"common_flags", 0}, {"id", 0}});
    change(script.at(1).event("syscalls:sys_enter_read", {{"common_pid", 5}}), 5, 6);
    change(script.at(10).event("sched:sched_waking", {{"common_pid", 6}, {"pid", 5}}).at(20), 6, 5);
    script.at(30).event("syscalls:sys_exit_read", {{"common_pid", 5}, {"ret", 0}});
    OpenedTrace trace(script);
    CHECK(countOf(trace, SpanKind::Wakeup) == 1);
    CHECK(countOf(trace, SpanKind::Syscall) == 1);
    CHECK(systemFigure(trace, "irqs") == unknownFigure);
}

TEST_CASE("a program that LTTng tracks keeps its calls, and the others' figures are unknown") {
    OpenedTrace trace({.paths = {recordedTrace("tracked")}});
    const StatisticsPointer statistics = statisticsOf(trace);
    CHECK(figure(statistics->table("syscalls"), "read", "count") == 100);
    CHECK(figure(statistics->table("threads"), "dd", "read_bytes") == 409'600);
    CHECK(figure(statistics->table("threads"), "dd", "wait_cpu_ns") == unknownFigure);
    CHECK(figure(statistics->table("threads"), "init", "cpu_ns") == unknownFigure);
    CHECK(systemFigure(trace, "idle_ns") == unknownFigure);
}

TEST_CASE("two sessions of one time count once") {
    OpenedTrace trace({.paths = {recordedTrace("twice")}});
    const StatisticsPointer statistics = statisticsOf(trace);
    // As the traced kernel counted them.
    CHECK(figure(statistics->table("threads"), "writer", "written_bytes") == 200'000);
    CHECK(figure(statistics->table("threads"), "pinger", "voluntary_switches") == 72);
    CHECK(figure(statistics->table("threads"), "pinger", "preemptions") == 133);
}

TEST_CASE("two sessions of one boot leave each other whole") {
    OpenedTrace known({.paths = {recordedTrace("known")}});
    OpenedTrace inversion({.paths = {recordedTrace("inversion")}});
    OpenedTrace both({.paths = {recordedTrace("known"), recordedTrace("inversion")}});
    for (const SpanKind kind : {SpanKind::Wakeup, SpanKind::Syscall, SpanKind::Timeslice, SpanKind::Irq})
        CHECK(countOf(both, kind) == countOf(known, kind) + countOf(inversion, kind));
    CHECK(both.rowState("Missing events", toNs(known.status().read->begin) + 100 * ms) == RowState::Absent);
    CHECK(both.rowState("Missing events", toNs(known.status().read->end) + ms) == RowState::Uncovered);
}

TEST_CASE("one run in two files is one host, and counts once") {
    OpenedTrace one({.paths = {recordedTrace("ftrace-v7.dat")}});
    OpenedTrace both({.paths = {recordedTrace("ftrace-v7.dat"), recordedTrace("ftrace-v6.dat")}});
    CHECK(statisticsOf(both)->table("system").size() == 1);
    for (const char* key : {"events", "switches", "syscalls", "cpu_ns", "wait_cpu_ns"})
        CHECK(systemFigure(both, key) == systemFigure(one, key));

    OpenedTrace twoRuns({.paths = {recordedTrace("ftrace-v7.dat"), recordedTrace("perf-ctf")}});
    CHECK(statisticsOf(twoRuns)->table("system").size() == 2);
}

TEST_CASE("like events that two sessions' filters tell apart are no copies") {
    std::array<ScriptedTrace, 2> scripts;
    for (std::int64_t number = 0; number < 10; ++number)
        scripts.at(number % 2).at(number * ms).event("x86_exceptions_page_fault_user", {{"address", 1}});
    OpenedTrace trace({.paths = {scripts[0].write(), scripts[1].write()}});
    CHECK(systemFigure(trace, "page_faults") == 10);
}

TEST_CASE("ftrace's filter is noticed though its one thread only trades places with the idle task") {
    ScriptedTrace script(ftrace);
    for (std::int64_t round = 0; round < 10; ++round)
        change(change(script.at(round * ms), 0, 5, 0).at(round * ms + 10), 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, ms + 5) == "running");
    CHECK(trace.statusOf(5, ms + 20) == "sleeping");
    CHECK(trace.rowState("CPU 0", ms + 20) == RowState::Unknown);
}

TEST_CASE("a stack that follows a switch is the outgoing thread's, and leaves the CPU to the next") {
    ScriptedTrace script(ftrace);
    change(script.at(10), 5, 6).at(11).event("ftrace:kernel_stack", {{"common_pid", 5}});
    change(script.at(50), 6, 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.events().at(1).tid == 5);
    CHECK(trace.statusOf(5, 20) == "sleeping");
    CHECK(trace.statusOf(6, 20) == "running");
}

TEST_CASE("a wake-up that met its thread running does not end a sleep that another ends") {
    ScriptedTrace script;
    script.at(1).switchTo(0, 5, 0).at(1, 1).switchTo(0, 6, 0).at(10, 1).wake("sched_waking", 5).at(12).switchTo(5, 0);
    script.at(50, 1).wake("sched_waking", 5).at(60).switchTo(0, 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 30) == "sleeping");
    CHECK(trace.statusOf(5, 55) == "runnable");
}

TEST_CASE("where no switch follows, a thread dies at its exit") {
    ScriptedTrace script;
    script.at(1).fork(4, 5).at(10).exit(5).at(20).fork(4, 6);
    OpenedTrace trace(script);
    CHECK(trace.lives(5, 5));
    CHECK_FALSE(trace.lives(5, 15));
}

TEST_CASE("a rename without a TID goes to the thread that had the old name") {
    ScriptedTrace script(ftrace);
    change(change(script.at(1), 6, 7).at(2), 7, 5);
    script.at(3).event("task:task_rename", {{"common_pid", 5}, {"oldcomm", "t6"}, {"newcomm", "worker"}});
    script.at(4).event("task:task_rename", {{"common_pid", 5}, {"oldcomm", "t5"}, {"newcomm", "main"}});
    OpenedTrace trace(script);
    CHECK(trace.thread(5, 3).name == "t5");
    CHECK(trace.thread(6, 3).name == "worker");
    CHECK(trace.thread(5, 4).name == "main");
}

TEST_CASE("ftrace's kernel threads are known by their names") {
    ScriptedTrace script(ftrace);
    script.at(1).event("sched:sched_switch",
                       {{"common_pid", 5}, {"prev_pid", 5}, {"next_comm", "kworker/0:1"}, {"next_pid", 9}});
    CHECK(OpenedTrace(script).stackOf(9, 1) == "kernel");
}

TEST_CASE("a 32-bit program's calls are named by its own numbers") {
    ScriptedTrace script(ftrace);
    const auto enter = [&](int tid, std::int64_t buffer) {
        script.event("raw_syscalls:sys_enter",
                     {{"common_pid", tid}, {"id", 3}, {"args", std::vector<std::int64_t>{1, buffer, 16, 0, 0, 0}}});
    };
    script.at(1).event("raw_syscalls:sys_exit", {{"common_pid", 5}, {"ret", 0}});
    enter(5, 0xFFD0'1000);
    script.at(1, 1);
    enter(6, 0x7FFD'0000'1000);
    OpenedTrace trace(script);
    CHECK(trace.thread(5, 1).stack.back().name == "read");
    CHECK(trace.thread(6, 1).stack.back().name == "close");
}

TEST_CASE("a command to a disk ends by its own completion, not by the next flush's") {
    ScriptedTrace script;
    const auto request = [&](const char* event, std::int64_t sector, int size, int flags) {
        script.event(event, {{"dev", 8 << 20}, {"sector", sector}, {"nr_sector", size}, {"rwbs", flags}});
    };
    constexpr int flush = 1 << 8;
    for (const auto& [begin, flags] : {std::pair(0, 0), std::pair(1000, flush), std::pair(2000, flush)}) {
        script.at(begin);
        request("block_rq_issue", 0, 0, flags);
        script.at(begin + 30);
        request("block_rq_complete", -1, flags == flush ? 0 : 1, flags);
    }
    const auto latencies = OpenedTrace(script).ask<Latencies>(requestLatencies, LatencyQuery{SpanKind::Disk});
    CHECK(latencies.count == 3);
    CHECK(latencies.total == Duration(90));
}

TEST_CASE("a call below the timeline's last row still has its own time") {
    ScriptedTrace script(Environment{{"tracer_name", "lttng-ust"}});
    const auto call = [&](const char* edge, int address) {
        script.event(std::string("lttng_ust_cyg_profile:func_") + edge, {{"$vtid", 5}, {"addr", address}});
    };
    for (int depth = 0; depth < 300; ++depth)
        call("entry", 0x1000);
    call("entry", 0x2000);
    script.at(700);
    call("exit", 0x2000);
    for (int depth = 0; depth < 300; ++depth)
        call("exit", 0x1000);
    OpenedTrace trace(script);
    const StatisticsPointer statistics = statisticsOf(trace);
    CHECK(figure(statistics->table("functions"), "0x2000", "self_ns") == 700);
    CHECK(figure(statistics->table("functions"), "0x1000", "self_ns") == 0);
}

TEST_CASE("a loss in a channel that tells no state leaves the threads' rows alone") {
    ScriptedTrace scheduler;
    ScriptedTrace other;
    scheduler.at(1).switchTo(4, 5).at(100).switchTo(5, 4);
    other.at(2).event("kmem_kfree").loseUntil(50, 7).event("kmem_kfree");
    OpenedTrace trace({.paths = {scheduler.write(), other.write()}});
    CHECK(trace.statusOf(4, 30) == "sleeping");
    CHECK(trace.rowState("Other lost events", 30) == RowState::Lost);
    CHECK_THROWS(trace.rowState("Missing events", 30));
}

TEST_CASE("the tables agree with each other") {
    const auto* name = GENERATE("inversion", "lost-events", "tid-reuse", "snapshot", "thin", "tracked", "perf-ctf");
    CAPTURE(name);
    OpenedTrace trace({.paths = {recordedTrace(name)}});
    const StatisticsPointer statistics = statisticsOf(trace);
    const auto known = [](std::int64_t figure) { return figure == unknownFigure ? 0 : figure; };
    std::int64_t timeslices = 0;
    for (const std::int64_t count : statistics->table("threads").find("timeslices")->numbers)
        timeslices += known(count);
    CHECK(timeslices == static_cast<std::int64_t>(countOf(trace, SpanKind::Timeslice)));

    const FigureTable& cpus = statistics->table("cpus");
    for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) {
        std::int64_t time = 0;
        for (const char* key :
             {"user_ns", "kernel_ns", "unknown_mode_ns", "irq_ns", "softirq_ns", "idle_ns", "unknown_ns"})
            time += known(cpus.find(key)->numbers[cpu]);
        CHECK(time == systemFigure(trace, "duration_ns"));
    }
}

TEST_CASE("what is learnt of a long trace holds across the stretches in which it is learnt") {
    constexpr int rounds = 70'000;
    std::array<ScriptedTrace, 2> scripts;
    for (std::int64_t copy = 0; copy < 2; ++copy)
        for (std::int64_t round = 0; round < rounds; ++round)
            scripts.at(copy).at(round * 1000 + copy).switchTo(round % 2 ? 5 : 6, round % 2 ? 6 : 5, 0);
    OpenedTrace trace({.paths = {scripts[0].write(), scripts[1].write()}});
    CHECK(systemFigure(trace, "switches") == rounds);
    CHECK(countOf(trace, SpanKind::Timeslice) == rounds - 1);
    CHECK(trace.statusOf(5, (rounds - 2) * std::int64_t{1000} + 500) == "running");
}

TEST_CASE("under perf, a program's thread that is not seen to leave its CPU runs until its last event") {
    ScriptedTrace script(Environment{{"tracer_name", "perf"}});
    for (const int time : {10, 30, 50})
        change(script.at(time).event("sched:sched_stat_runtime", {{"common_pid", 5}, {"pid", 5}}).at(time + 5), 5, 0);
    script.at(70).event("sched:sched_stat_runtime", {{"common_pid", 5}, {"pid", 5}});
    script.at(900, 1).event("sched:sched_stat_runtime", {{"common_pid", 6}, {"pid", 6}});
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 52) == "running");
    CHECK(trace.statusOf(5, 500) == "unknown");
    CHECK(trace.status().limit.starts_with("Only some threads were traced"));
}

TEST_CASE("a host's threads do not run on after its trace has ended") {
    ScriptedTrace first;
    ScriptedTrace second;
    first.at(1).switchTo(4, 5).at(20).switchTo(5, 6);
    second.boot(1).at(1).switchTo(7, 8).at(900).switchTo(8, 7);
    CHECK(OpenedTrace({.paths = {first.write(), second.write()}}).statusOf(6, 500) == "unknown");
}

TEST_CASE("what has no events while the calls are disabled is unknown for that time") {
    ScriptedTrace script;
    script.enableAllCalls().at(1).switchTo(0, 5, 0).call("getpid", {}, 5);
    script.at(2).event("irq_handler_entry", {{"irq", 3}}).event("irq_handler_exit");
    for (std::int64_t round = 1; round <= 10; ++round)
        script.at(round * ms).switchTo(5, 6).at(round * ms + 10).switchTo(6, 5);
    script.at(11 * ms).event("irq_handler_entry", {{"irq", 3}}).event("irq_handler_exit").call("getpid", {}, 5);
    OpenedTrace trace(script);
    const StatisticsPointer paused = statisticsOf(trace, {nanoseconds(3 * ms, 8 * ms)});
    for (const char* key : {"syscalls", "irqs"}) {
        CHECK(paused->table("system").find(key)->numbers.at(0) == unknownFigure);
        CHECK(systemFigure(trace, key) == 2);
    }
    CHECK(figure(statisticsOf(trace)->table("threads"), "t6", "syscalls") == unknownFigure);
}
