#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <algorithm>

using namespace weft;
using namespace weft::test;

namespace {

constexpr int zombie = 32;
constexpr int reaped = 16;
constexpr std::int64_t hostNamespace = 4026531836;

void dump(ScriptedTrace& script, int tid, int pid, int ppid, int status, int type = 0) {
    script.event("lttng_statedump_process_state",
                 {{"tid", tid}, {"pid", pid}, {"ppid", ppid}, {"name", "dumped"}, {"type", type}, {"status", status}});
}

std::vector<ThreadRow> rowsOf(const RowCatalog& catalog, Tid tid) {
    std::vector<ThreadRow> rows;
    std::ranges::copy_if(catalog.threads, std::back_inserter(rows),
                         [&](const ThreadRow& row) { return row.tid == tid; });
    return rows;
}

} // namespace

TEST_CASE("a thread goes on after its exit event, is a zombie after its last switch, and ends when it is freed") {
    ScriptedTrace script;
    script.at(1).fork(4, 5).at(2).wake("sched_wakeup_new", 5).at(3).switchTo(4, 5).at(4).exit(5);
    script.at(5).switchTo(5, 4, 2).at(6).switchTo(4, 5).at(7).switchTo(5, 4, zombie).at(8).free(5);
    OpenedTrace trace(script);
    const std::vector<std::string> statuses{"forked", "runnable", "running", "exiting", "blocked", "exiting", "zombie"};
    for (int time = 1; time <= 7; ++time)
        CHECK(trace.statusOf(5, time) == statuses[time - 1]);
    CHECK_FALSE(trace.lives(5, 8));
    CHECK(trace.thread(5, 3).birth == timestampFromNs(1));
    CHECK(trace.thread(5, 3).death == timestampFromNs(7));
    CHECK(trace.thread(5, 3).ppid == 4);
}

TEST_CASE("a free may come before the last switch") {
    ScriptedTrace script;
    script.at(1).exit(5).at(2, 1).free(5).at(3).switchTo(5, 0, zombie);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 2) == "exiting");
    CHECK_FALSE(trace.lives(5, 3));
}

TEST_CASE("a reused TID is a new row, which the old owner's late free leaves alone") {
    ScriptedTrace script;
    script.at(1).exit(5).switchTo(5, 4, zombie).at(2).fork(4, 5).at(3).free(5);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 3) == "runnable");
    CHECK(rowsOf(trace.catalog(), 5).size() == 2);
}

TEST_CASE("a parent that is freed before its child stays the parent when its TID is given out again") {
    ScriptedTrace script;
    script.at(1)
        .fork(4, 5)
        .switchTo(4, 5)
        .at(2)
        .fork(5, 6)
        .at(3)
        .exit(5)
        .switchTo(5, 4, zombie)
        .free(5)
        .at(4)
        .fork(4, 5);
    OpenedTrace trace(script);
    const RowCatalog catalog = trace.catalog();
    CHECK(trace.thread(6, 4).parent == rowsOf(catalog, 5).at(0).id);
    CHECK(rowsOf(catalog, 6).at(0).treeParent == rowsOf(catalog, 5).at(0).id);
}

TEST_CASE("a rename keeps the row and adds to the names") {
    ScriptedTrace script;
    script.at(1).fork(4, 5).at(2).switchTo(4, 5).at(3).event(
        "sched_process_exec", {{"filename", "/bin/a-name-longer-than-fits"}, {"tid", 5}, {"old_tid", 5}});
    const std::vector<ThreadRow> rows = rowsOf(OpenedTrace(script).catalog(), 5);
    REQUIRE(rows.size() == 1);
    CHECK(rows[0].name == "a-name-longer-t");
    CHECK(rows[0].earlierNames == std::vector<std::string>{"t4", "t5"});
}

TEST_CASE("a second thread that execs takes over its leader's TID, with its call") {
    const bool switchesFirst = GENERATE(false, true);
    ScriptedTrace script;
    script.enableAllCalls().at(1).fork(5, 6, 5).at(2, 1).switchTo(0, 6, 0).enter("execve").at(3).exit(5).switchTo(
        5, 0, zombie);
    if (switchesFirst)
        script.at(4, 1).switchTo(5, 0, 256).switchTo(0, 5, 0);
    script.at(5, 1).event("sched_process_exec", {{"filename", "/bin/sleep"}, {"tid", 5}, {"old_tid", 6}}).at(6).free(5);
    OpenedTrace trace(script);
    CHECK(trace.thread(5, 6).id == trace.thread(6, 2).id);
    CHECK(trace.thread(5, 6).name == "sleep");
    CHECK(trace.stackOf(5, 6) == "user syscall:execve");
    CHECK(trace.snapshot(6).cpus.at(1).tid == 5);
    CHECK_FALSE(trace.lives(6, 6));
}

TEST_CASE("a thread of a process sits under its leader, and ends without a zombie") {
    ScriptedTrace script;
    script.at(1).fork(5, 6, 5).switchTo(5, 6).at(2).exit(6).switchTo(6, 5, reaped);
    OpenedTrace trace(script);
    CHECK(rowsOf(trace.catalog(), 6).at(0).treeParent == trace.thread(5, 1).id);
    CHECK_FALSE(trace.lives(6, 2));
}

TEST_CASE("the state dump fills in what is unknown and overrides nothing") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 4, 2).at(2);
    dump(script, 5, 3, 1, 1);
    dump(script, 4, 4, 1, 5);
    dump(script, 7, 7, 2, 5, 1);
    dump(script, 8, 8, 1, 1);
    dump(script, 9, 9, 1, 4, 1);
    script.free(99);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 2) == "blocked");
    CHECK(trace.thread(5, 2).name == "t5");
    CHECK(trace.thread(5, 1).pid == 3);
    CHECK(trace.statusOf(4, 2) == "running");
    CHECK(trace.stackOf(4, 2) == "unknown");
    CHECK(trace.statusOf(7, 2) == "sleeping");
    CHECK(trace.stackOf(7, 2) == "kernel");
    CHECK(trace.statusOf(8, 2) == "runnable");
    CHECK(trace.statusOf(9, 2) == "zombie");
    CHECK(trace.thread(9, 2).kind == ThreadKind::Unknown);
}

TEST_CASE("a thread's ids in its container come from the dump and from forks") {
    ScriptedTrace script;
    script.at(1).switchTo(0, 50, 0);
    dump(script, 50, 50, 1, 1);
    for (const auto& [vtid, level] : {std::pair{1, 1}, {50, 0}})
        script.event(
            "lttng_statedump_process_pid_ns",
            {{"tid", 50}, {"vtid", vtid}, {"vpid", vtid}, {"ns_level", level}, {"ns_inum", hostNamespace + level}});
    script.at(2).event("sched_process_fork", {{"parent_tid", 50},
                                              {"parent_pid", 50},
                                              {"child_tid", 51},
                                              {"child_pid", 51},
                                              {"vtids", std::vector<std::int64_t>{51, 2}},
                                              {"child_ns_inum", hostNamespace + 1}});
    OpenedTrace trace(script);
    CHECK(trace.thread(50, 2).vtid == 1);
    CHECK(trace.thread(50, 2).vpid == 1);
    CHECK(trace.thread(51, 2).vtid == 2);
    CHECK(rowsOf(trace.catalog(), 51).at(0).pidNamespace == hostNamespace + 1);
}

TEST_CASE("user-space events take their thread from the kernel trace of their boot, else from their context") {
    ScriptedTrace kernel;
    kernel.at(1).switchTo(0, 50, 0).at(5).switchTo(50, 0);
    ScriptedTrace user({{"tracer_name", "lttng-ust"}, {"hostname", "a-container"}});
    for (const int time : {2, 6})
        user.at(time).event("app:step", {{"$vtid", 1}, {"$vpid", 1}, {"$pid_ns", hostNamespace + 1}});
    user.at(7).event("app:step", {{"$vtid", 1}, {"$vpid", 1}, {"$pid_ns", hostNamespace + 2}});

    const std::vector<EventRecord> both = OpenedTrace({.paths = {kernel.write(), user.write()}}).events();
    CHECK(both.at(1).tid == 50);
    CHECK(both.at(1).host == "script");
    CHECK(both.at(3).tid == 50);
    const std::vector<EventRecord> alone = OpenedTrace(user).events();
    CHECK(alone.at(0).tid == 1);
    CHECK(alone.at(0).thread == alone.at(1).thread);
    CHECK(alone.at(0).thread != alone.at(2).thread);
}

TEST_CASE("two hosts keep separate states, also under one name") {
    ScriptedTrace one;
    one.boot(1).at(1).switchTo(5, 6, 1);
    ScriptedTrace other;
    other.boot(2).at(2).switchTo(6, 5, 2);
    const SystemSnapshot state = OpenedTrace({.paths = {one.write(), other.write()}}).snapshot(2);
    REQUIRE(state.cpus.size() == 2);
    CHECK(state.cpus[0].host != state.cpus[1].host);
    CHECK(state.cpus[0].tid != state.cpus[1].tid);
    CHECK(state.threads.size() == 4);
}

TEST_CASE("a leader may make its last switch under the old TID of the thread that execs") {
    ScriptedTrace script;
    script.at(1).fork(5, 6, 5).at(2, 1).switchTo(0, 6, 0).at(3).exit(5).at(4).switchTo(6, 0, reaped);
    script.at(5, 1).event("sched_process_exec", {{"filename", "/bin/sleep"}, {"tid", 5}, {"old_tid", 6}});
    OpenedTrace trace(script);
    CHECK(trace.statusOf(6, 4) == "running");
    CHECK(trace.thread(5, 5).id == trace.thread(6, 2).id);
}

TEST_CASE("in ftrace, which tells no process ids, a second thread's exec is one thread too") {
    ScriptedTrace script(ScriptedTrace::Environment{{"tracer_name", "ftrace"}, {"machine", "x86_64"}});
    const auto change = [&](int time, int from, int to, int state) {
        script.at(time).event("sched:sched_switch",
                              {{"common_pid", from}, {"prev_pid", from}, {"prev_state", state}, {"next_pid", to}});
    };
    script.at(0)
        .event("raw_syscalls:sys_exit", {{"common_pid", 6}, {"ret", 0}})
        .event("sched:sched_process_free", {{"common_pid", 6}, {"pid", 9}});
    script.at(1).event("raw_syscalls:sys_enter", {{"common_pid", 6}, {"id", 59}});
    change(2, 6, 5, 2);
    script.event("sched:sched_process_exit", {{"common_pid", 5}, {"pid", 5}});
    change(3, 5, 6, zombie);
    change(4, 5, 0, 256);
    change(5, 0, 5, 0);
    script.at(6).event("sched:sched_process_exec",
                       {{"common_pid", 5}, {"filename", "/bin/sleep"}, {"pid", 5}, {"old_pid", 6}});
    OpenedTrace trace(script);
    CHECK(trace.statusOf(6, 3) == "running");
    CHECK(trace.thread(5, 4).id == trace.thread(6, 1).id);
    CHECK(rowsOf(trace.catalog(), 5).size() == 2);
}
