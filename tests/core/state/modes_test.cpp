#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

/// A trace in which thread 5 runs on CPU 0.
struct Running : ScriptedTrace {
    explicit Running(Environment environment = {}) : ScriptedTrace(std::move(environment)) {
        enableAllCalls().at(1).switchTo(0, 5, 0);
    }

    ScriptedTrace& softIrq(int time, const std::string& step, int vector) {
        return at(time).event("irq_softirq_" + step, {{"vec", vector}});
    }
};

} // namespace

TEST_CASE("calls pair up per thread, across CPUs") {
    Running script;
    script.at(2).enter("read").at(4).switchTo(5, 6).enter("write").at(10, 1).switchTo(0, 5, 0).at(13, 1).leave("read",
                                                                                                               -2);
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 12) == "user syscall:read");
    CHECK(trace.thread(5, 12).stack.back().entered == timestampFromNs(2));
    CHECK(trace.thread(5, 12).stack.back().cpuTime == Duration(4));
    CHECK(trace.stackOf(5, 13) == "user");
    CHECK(trace.stackOf(6, 13) == "user syscall:write");

    const CallDetails call = trace.inspect(5, 6).call.value();
    CHECK(call.entry.value().time == timestampFromNs(2));
    CHECK(call.exit.value().fields.at(0).text == "-2 (ENOENT)");
}

TEST_CASE("an exit without an entry is harmless, and a second entry ends the first") {
    Running script;
    script.at(2)
        .event("irq_handler_exit")
        .event("irq_softirq_exit", {{"vec", 1}})
        .at(3)
        .leave("read", 0)
        .at(4)
        .enter("read")
        .at(5)
        .enter("write");
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 2) == "unknown");
    CHECK(trace.rowState("CPU 0", 2) == RowState::Busy);
    CHECK(trace.stackOf(5, 3) == "user");
    CHECK(trace.stackOf(5, 5) == "user syscall:write");
}

TEST_CASE("with only some calls recorded, the time between them is not called user code") {
    ScriptedTrace script;
    script.at(1).switchTo(0, 5, 0).at(2).call("read", {}, 0);
    CHECK(OpenedTrace(script).stackOf(5, 2) == "unknown");
}

TEST_CASE("32-bit calls and the names of LTTng before 2.6 are calls too") {
    const auto [entry, exit, name] = GENERATE(
        table<std::string, std::string, std::string>({{"compat_syscall_entry_read", "compat_syscall_exit_read", "read"},
                                                      {"compat_sys_read", "exit_syscall", "read"},
                                                      {"sys_exit", "exit_syscall", "exit"}}));
    Running script;
    script.at(2).event(entry).at(3).event(exit, {{"ret", 0}});
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 2) == "user syscall:" + name);
    CHECK(trace.stackOf(5, 3) == "user");
}

TEST_CASE("perf's call numbers become the names of its architecture") {
    const auto [machine, name] =
        GENERATE(table<std::string, std::string>({{"x86_64", "close"}, {"armv7l", "read"}, {"mystery", "syscall 3"}}));
    ScriptedTrace script({{"tracer_name", "perf"}, {"machine", machine}});
    script.at(1).event("raw_syscalls:sys_enter", {{"common_flags", 0}, {"common_pid", 5}, {"id", 3}});
    script.declare("raw_syscalls:sys_exit", {{"ret", 0}});
    CHECK(OpenedTrace(script).stackOf(5, 1) == "user syscall:" + name);
}

TEST_CASE("a fork returns twice") {
    Running script;
    script.at(2).enter("clone").fork(5, 6).at(3).leave("clone", 6).at(4).switchTo(5, 6).at(5).leave("clone", 0);
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 3) == "user");
    CHECK(trace.stackOf(6, 4) == "user syscall:clone");
    CHECK(trace.stackOf(6, 5) == "user");
}

TEST_CASE("an interrupt inside a softirq gives the CPU back to it, and a raise while it runs leaves it pending") {
    Running script;
    script.softIrq(2, "raise", 3);
    script.softIrq(3, "entry", 3).at(4).event("x86_irq_vectors_local_timer_entry", {{"vector", 236}});
    script.softIrq(5, "raise", 3).at(6).event("x86_irq_vectors_local_timer_exit", {{"vector", 236}});
    script.softIrq(7, "exit", 3);
    script.softIrq(8, "entry", 3);
    script.softIrq(9, "exit", 3).at(10).leave("read", 0);
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 5) == "unknown softirq:NET_RX irq:local_timer");
    using enum RowState;
    const std::vector<RowState> cpu{Busy, SoftIrq, Irq, Irq, SoftIrq, Busy, SoftIrq, Busy};
    const std::vector<RowState> vector{Pending, SoftIrq, SoftIrq, SoftIrq, SoftIrq, Pending, SoftIrq, Absent};
    for (int time = 2; time <= 9; ++time) {
        CHECK(trace.rowState("CPU 0", time) == cpu[time - 2]);
        CHECK(trace.rowState("NET_RX", time) == vector[time - 2]);
    }
    CHECK(trace.rowState("local_timer", 4) == Irq);
}

TEST_CASE("a softirq is pending on its own CPU only") {
    Running script;
    script.at(1, 1)
        .switchTo(0, 6, 0)
        .declare("irq_softirq_entry", {{"vec", 0}})
        .declare("irq_softirq_exit", {{"vec", 0}});
    script.softIrq(2, "raise", 1);
    const SystemSnapshot state = OpenedTrace(script).snapshot(2);
    CHECK(state.cpus.at(0).pendingSoftIrqs == std::vector<std::string>{"TIMER"});
    CHECK(state.cpus.at(1).pendingSoftIrqs.empty());
}

TEST_CASE("on a real-time kernel a softirq leaves the CPU with its thread, and comes back with it") {
    Running script;
    script.softIrq(2, "entry", 3).at(3).switchTo(5, 6, 256).at(4).switchTo(6, 5);
    script.softIrq(5, "exit", 3);
    OpenedTrace trace(script);
    CHECK(trace.rowState("CPU 0", 3) == RowState::Busy);
    CHECK(trace.rowState("NET_RX", 3) == RowState::Absent);
    CHECK(trace.rowState("CPU 0", 4) == RowState::SoftIrq);
}

TEST_CASE("a handler whose exit is not recorded is never entered") {
    Running script;
    script.at(2).event("irq_handler_entry", {{"irq", 1}, {"name", "eth0"}});
    CHECK(OpenedTrace(script).stackOf(5, 2) == "unknown");
}

TEST_CASE("frequency and idle level belong to the CPU that the event names") {
    Running script;
    script.at(2)
        .event("power_cpu_frequency", {{"state", 2'400'000}, {"cpu_id", 1}})
        .event("power_cpu_idle", {{"state", 2}, {"cpu_id", 0}});
    script.at(3).event("power_cpu_idle", {{"state", 4294967295}, {"cpu_id", 0}});
    OpenedTrace trace(script);
    CHECK(trace.snapshot(2).cpus.at(1).frequencyKHz == 2'400'000U);
    CHECK_FALSE(trace.snapshot(2).cpus.at(0).frequencyKHz);
    CHECK(trace.snapshot(2).cpus.at(0).idleLevel == 2U);
    CHECK_FALSE(trace.snapshot(3).cpus.at(0).idleLevel);
}

TEST_CASE("an old kernel's flushes, which never end, and commands to no disk are not in flight") {
    const auto [kernel, inFlight] = GENERATE(table<std::string, std::size_t>({{"3.6.11", 0}, {"4.18.0", 1}}));
    Running script({{"kernel_release", kernel}});
    const auto request = [&](const std::string& step, int device, int sector, int sectors) {
        script.event("block_rq_" + step, {{"dev", device}, {"sector", sector}, {"nr_sector", sectors}, {"rwbs", 17}});
    };
    request("issue", 8 << 20, 100, 8);
    request("complete", 8 << 20, 100, 8);
    request("issue", 8 << 20, -1, 0);
    request("issue", 0, 0, 0);
    const SystemSnapshot snapshot = OpenedTrace(script).snapshot(1);
    REQUIRE(snapshot.disks.size() == 1);
    CHECK(snapshot.disks[0].requests.size() == inFlight);
}

TEST_CASE("a perf event's own fields come before those that all have") {
    const std::vector<EventRecord> events = OpenedTrace({.paths = {recordedTrace("perf-ctf")}}).events();
    const auto change = std::ranges::find(events, "sched:sched_switch", &EventRecord::name);
    REQUIRE(change != events.end());
    CHECK(change->fields.front().name == "prev_comm");
    CHECK(change->fields.back().scope == FieldScope::Context);
}

TEST_CASE("disk requests overlap, finish in any order and in parts, and take the name that the dump gives later") {
    Running script;
    const auto request = [&](int time, const std::string& step, int sector, int sectors, int flags) {
        script.at(time).event("block_rq_" + step,
                              {{"dev", 8 << 20}, {"sector", sector}, {"nr_sector", sectors}, {"rwbs", flags}});
    };
    request(2, "issue", 100, 16, 4);
    request(3, "issue", 200, 8, 33);
    request(4, "complete", 100, 8, 4);
    request(5, "complete", 999, 8, 4);
    request(6, "complete", 108, 8, 4);
    request(7, "complete", 200, 8, 33);
    request(8, "issue", 0, 0, 256);
    request(9, "complete", -1, 0, 256);
    script.at(10).event("lttng_statedump_block_device", {{"dev", 8 << 20}, {"diskname", "sda"}});
    OpenedTrace trace(script);
    using enum RowState;
    const std::vector<RowState> states{
        Reading, ReadingAndWriting, ReadingAndWriting, ReadingAndWriting, Writing, Absent, OtherIo, Absent};
    for (int time = 2; time <= 9; ++time)
        CHECK(trace.rowState("sda", time) == states[time - 2]);
}

TEST_CASE("LTTng 0.x has traps with an exit, I/O waits, brands and name tables") {
    ScriptedTrace script(ScriptedTrace::Environment{{"tracer_name", "ltt"}});
    const auto schedule = [&](int time, int from, int to, int state) {
        script.at(time).event("kernel.sched_schedule", {{"prev_pid", from}, {"next_pid", to}, {"prev_state", state}});
    };
    schedule(1, 0, 5, 0);
    script.event("userspace.thread_brand", {{"name", "worker"}}).event("kernel.syscall_entry", {{"syscall_id", 3}});
    script.at(2).event("kernel.page_fault_entry", {{"trap_id", 14}}).event("mm.wait_on_page_start");
    schedule(3, 5, 0, 2);
    schedule(4, 0, 5, 0);
    script.event("mm.wait_on_page_end")
        .at(5)
        .event("kernel.page_fault_exit")
        .event("kernel.syscall_exit", {{"ret", 0}});
    script.event("kernel.kprobe", {{"ip", 4096}})
        .event("kprobe_state.kprobe_table", {{"ip", 4096}, {"symbol", "do_fork"}});
    script.event("syscall_state.sys_call_table", {{"id", 3}, {"symbol", "sys_read+0x0/0x9d"}});
    script.event("irq_state.idt_table", {{"irq", 14}, {"symbol", "page_fault+0x0/0x10"}});
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 3) == "user syscall:read trap:page_fault");
    CHECK(trace.inspect(5, 3).slice.value().state == RowState::IoWait);
    CHECK(trace.thread(5, 3).brand == "worker");
    CHECK(trace.rowState("CPU 0", 3) == RowState::Idle);
    CHECK(trace.rowState("CPU 0", 4) == RowState::Trap);
    CHECK(trace.stackOf(5, 5) == "user");
    CHECK(trace.events().at(10).fields.at(0).text.ends_with("(do_fork)"));
}

TEST_CASE("a field that became an enumeration is read as its integer") {
    ScriptedTrace script;
    script.at(1).event("block_rq_issue", {{"dev", 8 << 20}, {"sector", 0}, {"nr_sector", 8}, {"#rwbs", 33}});
    script.declare("block_rq_complete", {{"dev", 0}, {"sector", 0}});
    script.at(2).event("sched_switch", {{"prev_tid", 5}, {"#prev_state", 2}, {"next_tid", 0}});
    OpenedTrace trace(script);
    CHECK(trace.rowState("8:0", 1) == RowState::Writing);
    CHECK(trace.statusOf(5, 2) == "blocked");
}

TEST_CASE("function calls stack up per thread, named by binary and offset, also past a longjmp") {
    ScriptedTrace script(ScriptedTrace::Environment{{"tracer_name", "lttng-ust"}});
    const auto function = [&](int time, const std::string& step, int address) {
        script.at(time, time % 2)
            .event("lttng_ust_cyg_profile:func_" + step, {{"$vtid", 5}, {"$vpid", 5}, {"addr", address}});
    };
    script.event("lttng_ust_statedump:bin_info",
                 {{"$vtid", 6}, {"$vpid", 5}, {"baddr", 0x1000}, {"memsz", 0x1000}, {"path", "/bin/app"}});
    function(1, "entry", 0x1010);
    function(2, "entry", 0x1020);
    function(3, "entry", 0x9000);
    function(4, "exit", 0x1020);
    function(5, "exit", 0x1010);
    OpenedTrace trace(script);
    const ThreadId thread = trace.thread(5, 1).id;
    const auto slice = [&](std::uint32_t depth) {
        return trace
            .ask<std::optional<Slice>>(requestSlice, RowKey{RowKind::UserCalls, raw(thread), depth}, timestampFromNs(3),
                                       SliceStep::At)
            .value();
    };
    CHECK(trace.catalog().threads.at(raw(thread)).callDepth == 3);
    CHECK(slice(0).label.ends_with("app+0x10"));
    CHECK(slice(2).label == "0x9000");
    CHECK(slice(2).range.end == timestampFromNs(4));
}

TEST_CASE("a request that is issued twice ends with one completion where requeues are not recorded") {
    Running script;
    for (const char* step : {"issue", "issue", "complete"})
        script.event(std::string("block_rq_") + step, {{"dev", 8 << 20}, {"sector", 8}, {"nr_sector", 8}, {"rwbs", 4}});
    CHECK(OpenedTrace(script).snapshot(1).disks.at(0).requests.empty());
}

TEST_CASE("a call that LTTng does not describe is named where all architectures agree on its number") {
    Running script;
    script.at(2).enter("unknown", {{"id", 435}}).at(3).enter("unknown", {{"id", 158}});
    OpenedTrace trace(script);
    CHECK(trace.stackOf(5, 2) == "user syscall:clone3");
    CHECK(trace.stackOf(5, 3) == "user syscall:syscall 158");
}
