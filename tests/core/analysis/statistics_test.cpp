#include "core/analysis/latency/latency.hpp"
#include "core/analysis/statistics/event_groups.hpp"
#include "tests/core/analysis/analysis_support.hpp"

#include <fstream>

using namespace weft;
using namespace weft::test;

TEST_CASE("threads' counts equal the traced kernel's own") {
    const std::string name = GENERATE("known", "rotated", "all-events");
    OpenedTrace trace({.paths = {recordedTrace(name)}});
    const StatisticsPointer statistics = statisticsOf(trace);
    std::ifstream truth(recordedTrace(name + ".truth.tsv"));
    truth.ignore(1000, '\n');
    std::string job;
    int jobs = 0;
    for (std::array<std::int64_t, 9> row{}; truth >> job; ++jobs) {
        for (std::int64_t& value : row)
            truth >> value;
        if (job == "exec-leader")
            continue;
        const std::array keys{"voluntary_switches", "preemptions", "read_bytes", "written_bytes"};
        for (std::size_t index = 0; index < keys.size(); ++index)
            CHECK(figure(statistics->table("threads"), job, keys[index]) == row[5 + index]);
    }
    CHECK(jobs == 11);
}

TEST_CASE("files, disks and failed calls are those of the workload") {
    OpenedTrace trace({.paths = {recordedTrace("known")}});
    const StatisticsPointer all = statisticsOf(trace);
    CHECK(figure(all->table("files"), "/tmp/written.log", "written_bytes") == 500'000);
    CHECK(figure(all->table("disks"), "vdb", "writes") == 40);
    CHECK(figure(all->table("disks"), "vdb", "read_bytes") == 245'760);

    const StatisticsPointer writer = statisticsOf(trace, {.threads = {threadFitting(trace, {.comm = "writer"})}});
    CHECK(writer->table("threads").size() == 1);
    CHECK(figure(writer->table("syscalls"), "write", "count") == 507);
    CHECK(figure(writer->table("syscalls"), "write", "errors") == 7);
    CHECK(figure(writer->table("event_types"), "syscall_entry_write", "count") == 507);
}

TEST_CASE("disk requests without sizes are counted, and their bytes are unknown") {
    ScriptedTrace script;
    script.at(10).event("block.rq_issue_fs", {{"hard_sector", 64}, {"rw", 1}});
    script.at(30).event("block.rq_complete_fs", {{"hard_sector", 64}, {"rw", 1}});
    OpenedTrace trace(script);
    const StatisticsPointer statistics = statisticsOf(trace);
    CHECK(figure(statistics->table("disks"), "disk", "total_ns") == 20);
    CHECK(figure(statistics->table("disks"), "disk", "writes") == unknownFigure);
    CHECK(figure(statistics->table("disks"), "disk", "written_bytes") == unknownFigure);
}

TEST_CASE("a CPU's time is divided among modes, interrupts and rest") {
    ScriptedTrace script;
    script.enableAllCalls().at(100).switchTo(0, 5).leave("read", 0).at(130).enter("read");
    script.at(140).event("irq_handler_entry", {{"irq", 3}, {"name", "eth0"}});
    script.at(145).event("irq_handler_exit", {{"irq", 3}}).at(160).switchTo(5, 0).at(200).switchTo(0, 5);
    OpenedTrace trace(script);
    const StatisticsPointer statistics = statisticsOf(trace, {nanoseconds(110, 190)});
    const FigureTable& cpus = statistics->table("cpus");
    CHECK(figure(cpus, "0", "user_ns") == 20);
    CHECK(figure(cpus, "0", "kernel_ns") == 25);
    CHECK(figure(cpus, "0", "irq_ns") == 5);
    CHECK(figure(cpus, "0", "idle_ns") == 30);
    CHECK(figure(cpus, "0", "unknown_ns") == 0);
    CHECK(figure(statistics->table("threads"), "t5", "cpu_ns") == 50);
    CHECK(figure(statistics->table("threads"), "t5", "max_timeslice_ns") == 60);
    CHECK(figure(statistics->table("irqs"), "eth0 (IRQ 3)", "max_ns") == 5);
    for (const char* name : {"eth0", "ETH0", "3", "irq 3", "eth0 (IRQ 3)"})
        CHECK(trace.ask<Latencies>(requestLatencies, LatencyQuery{SpanKind::Irq, {}, name}).count == 1);
    CHECK(trace.ask<Latencies>(requestLatencies, LatencyQuery{SpanKind::Irq, {}, "eth"}).count == 0);
}

TEST_CASE("what was not recorded is unknown, and what did not happen is zero") {
    ScriptedTrace script;
    script.declare("kmem_mm_page_alloc").at(10).switchTo(0, 5).at(20).switchTo(5, 0).at(30).switchTo(0, 5);
    script.at(30, 1).event("x86_exceptions_page_fault_user");
    OpenedTrace trace(script);
    const StatisticsPointer statistics = statisticsOf(trace);
    const FigureTable& threads = statistics->table("threads");
    CHECK(figure(threads, "t5", "page_faults") == 0);
    CHECK(figure(threads, "t5", "off_cpu_ns") == 10);
    for (const char* key : {"user_ns", "wait_cpu_ns", "sleeping_ns", "read_bytes", "syscalls", "irq_ns"})
        CHECK(figure(threads, "t5", key) == unknownFigure);
    // A declaration does not show that an event was recorded.
    CHECK(statistics->table("system").find("page_allocations")->numbers.at(0) == unknownFigure);
    CHECK(statistics->table("disks").lacks == Topic::Disks);
    CHECK(trace.ask<Latencies>(requestLatencies, LatencyQuery{SpanKind::Wakeup}).lacks == Topic::Wakeups);
}

TEST_CASE("a process adds up its threads, and the tree its descendants") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).fork(5, 6, 5).fork(5, 7).at(10).switchTo(5, 6).at(30).switchTo(6, 7).fork(7, 8);
    script.at(70).switchTo(7, 8).at(150).switchTo(8, 0);
    OpenedTrace trace(script);
    const StatisticsPointer all = statisticsOf(trace);
    CHECK(figure(all->table("processes"), "t5", "cpu_ns") == 30);
    CHECK(figure(all->table("processes"), "t5", "threads") == 2);
    CHECK(figure(all->table("process_tree"), "t7", "cpu_ns") == 120);
    CHECK(figure(all->table("process_tree"), "t5", "cpu_ns") == 150);
    CHECK(figure(all->table("process_tree"), "t5", "max_timeslice_ns") == 80);
    CHECK(all->table("process_tree").parents == std::vector<std::uint32_t>{FigureTable::noParent, 0, 1});
}

TEST_CASE("the threads of a PID namespace are a container") {
    ScriptedTrace script;
    const auto forkInto = [&](int child, std::int64_t localTid) {
        script.event("sched_process_fork", {{"parent_tid", 5},
                                            {"child_tid", child},
                                            {"vtids", std::vector<std::int64_t>{child, localTid}},
                                            {"child_ns_inum", 4026}});
    };
    script.at(0).switchTo(0, 5);
    forkInto(6, 1);
    forkInto(7, 2);
    script.at(10).switchTo(5, 6).at(30).switchTo(6, 7).at(70).switchTo(7, 0);
    OpenedTrace trace(script);
    const StatisticsPointer statistics = statisticsOf(trace);
    REQUIRE(statistics->table("containers").size() == 1);
    CHECK(figure(statistics->table("containers"), "t6", "pid_ns") == 4026);
    CHECK(figure(statistics->table("containers"), "t6", "cpu_ns") == 60);
}

TEST_CASE("a function's self time leaves out its callees") {
    OpenedTrace trace({.paths = {recordedTrace("kernel-and-app")}});
    const StatisticsPointer statistics = statisticsOf(trace);
    const FigureTable& functions = statistics->table("functions");
    const std::vector<std::int64_t>& self = functions.find("self_ns")->numbers;
    const std::vector<std::int64_t>& total = functions.find("total_ns")->numbers;
    REQUIRE(functions.size() > 2);
    CHECK(std::ranges::equal(self, total, std::less_equal()));
    CHECK(self != total);
}

TEST_CASE("lost events count in the range that holds them") {
    OpenedTrace trace({.paths = {recordedTrace("lost-events")}});
    const TimeRange whole = *trace.status().read;
    const Timestamp cut = whole.begin + whole.length() / 4;
    const auto lost = [&](TimeRange range) {
        return figure(statisticsOf(trace, {range})->table("system"), "demo", "lost_events");
    };
    CHECK(lost(whole) == 14'831);
    CHECK(lost({whole.begin, cut}) > 0);
    CHECK(lost({whole.begin, cut}) + lost({cut + Duration(1), whole.end}) == 14'831);
}

TEST_CASE("a range outside the trace is empty") {
    OpenedTrace trace({.paths = {recordedTrace("inversion")}});
    const StatisticsPointer statistics = statisticsOf(trace, {nanoseconds(5, 10)});
    CHECK(statistics->table("threads").size() == 0);
    CHECK(figure(statistics->table("system"), "demo", "events") == 0);
    CHECK(figure(statistics->table("system"), "demo", "duration_ns") == 0);
}

TEST_CASE("a name means the threads that ended with it, or else those that had it") {
    OpenedTrace trace({.paths = {recordedTrace("known")}});
    const auto titles = [&](const ThreadChoice& choice) {
        std::string all;
        for (const ChosenThread& thread :
             trace.ask<std::vector<ChosenThread>>(requestChosenThreads, choice, Scope().range))
            all += thread.title.substr(0, thread.title.find(' ')) + ';';
        return all;
    };
    CHECK(titles({.comm = "workload"}) == "workload;");
    CHECK(titles({.comm = "exec-thread"}) == "sleep;");
    CHECK(titles({.comm = "lttng-consumerd-and-more"}).starts_with("lttng-consumerd;"));
    CHECK(titles({.tid = 150, .host = "demo"}) == "sleeper;");
    CHECK(titles({.tid = 150, .host = "other"}).empty());
}

TEST_CASE("names stay text in CSV and JSON, and unknown figures are empty") {
    FigureTable table;
    const std::vector<std::string> names{"=1+1", "a\"b"};
    TableBuilder builder(table, names);
    builder.add({"name", "Name"}, std::identity());
    builder.add({"n", "N", Unit::Count},
                [](const std::string& name) { return name.size() == 4 ? 1000 : unknownFigure; });
    CHECK(table.json("") == "[\n{\"name\": \"=1+1\", \"n\": 1000},\n{\"name\": \"a\\\"b\", \"n\": null}]");
    const std::string csv = table.csv(table.ranking());
    CHECK(csv.find("\n=") == std::string::npos);
    CHECK(csv.ends_with(",1000\n\"a\"\"b\",\n"));
}

TEST_CASE("events that are grouped from the sums are counted as a replay counts them") {
    const auto* name = GENERATE("known", "kernel-and-app", "lost-events", "twice");
    const auto* subjects = GENERATE("comm", "tid, name, cpu", "channel, pid");
    CAPTURE(name, subjects);
    OpenedTrace trace({.paths = {recordedTrace(name)}, .checkpointInterval = 3000});
    const TimeRange whole = trace.status().read.value();
    const Scope scope{{whole.begin + whole.length() / 20, whole.end - whole.length() / 9}};
    const auto csvWith = [&](const Filter& filter) {
        const FigureTable groups = trace
                                       .ask<std::optional<FigureTable>>(
                                           requestEventGroups, GroupQuery{scope, Grouping::parse(subjects), filter})
                                       .value();
        CHECK(groups.size() > 1);
        return groups.csv(groups.ranking());
    };
    CHECK((csvWith({}) == csvWith(Filter::parse("time > 0"))));
}
