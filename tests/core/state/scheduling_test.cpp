#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <algorithm>

using namespace weft;
using namespace weft::test;

namespace {

/// The status of a thread that leaves its CPU with each of `states`.
std::vector<std::string> statusesAfter(const ScriptedTrace::Environment& environment, const std::vector<int>& states) {
    ScriptedTrace script(environment);
    const bool isPerf = environment.contains("tracer_name");
    script.at(1).event(isPerf ? "sched:sched_process_free" : "sched_process_free", {{"tid", 9}});
    int tid = 100;
    for (const int state : states) {
        script.at(tid).event(isPerf ? "sched:sched_switch" : "sched_switch",
                             {{"prev_pid", tid}, {"prev_state", state}, {"next_pid", tid + 1}});
        ++tid;
    }
    OpenedTrace trace(script);
    std::vector<std::string> statuses;
    for (int left = 100; left < tid; ++left)
        statuses.push_back(trace.lives(left, left) ? trace.statusOf(left, left) : "gone");
    return statuses;
}

using Words = std::vector<std::string>;

} // namespace

TEST_CASE("prev_state is read as each kernel and tracer encodes it") {
    CHECK(statusesAfter({{"kernel_release", "3.2.0-23"}}, {0, 512, 1, 2, 130, 4, 64}) ==
          Words{"runnable", "runnable", "sleeping", "blocked", "blocked", "stopped", "zombie"});
    CHECK(statusesAfter({{"kernel_release", "4.4.0"}}, {2048, 512, 1026, 64}) ==
          Words{"runnable", "sleeping", "sleeping", "zombie"});
    CHECK(statusesAfter({{"kernel_release", "4.15.0"}, {"tracer_minor", "10"}, {"tracer_patchlevel", "8"}},
                        {4096, 258, 1026, 64, 128}) == Words{"runnable", "blocked", "sleeping", "sleeping", "zombie"});
    CHECK(statusesAfter({}, {0, 256, 1, 2, 4, 8, 128, 64, 32, 16}) == Words{"runnable", "runnable", "sleeping",
                                                                            "blocked", "stopped", "stopped", "sleeping",
                                                                            "sleeping", "zombie", "gone"});
}

TEST_CASE("perf's shifted prev_state is told from a kernel of the same version that was mended") {
    const ScriptedTrace::Environment perf{{"tracer_name", "perf"}, {"kernel_release", "4.15.0"}};
    CHECK(statusesAfter(perf, {1, 2, 4, 256}) == Words{"runnable", "sleeping", "blocked", "unknown"});
    CHECK(statusesAfter(perf, {0, 1, 2, 256}) == Words{"runnable", "sleeping", "blocked", "runnable"});
}

TEST_CASE("a value that would mean death does not end a thread that has not exited") {
    ScriptedTrace script({{"kernel_release", "4.15.0"}, {"tracer_minor", "10"}, {"tracer_patchlevel", "8"}});
    script.at(1).exit(9).at(2).wake("sched_wakeup", 5).at(3).switchTo(9, 5, 128).at(4).switchTo(5, 0, 128);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 4) == "sleeping");
    CHECK_FALSE(trace.lives(9, 4));
}

TEST_CASE("before its first switch a CPU runs that switch's outgoing thread") {
    ScriptedTrace script;
    script.enableAllCalls().at(10).call("open", {{"filename", "/a"}}, 3).enter("read", {{"fd", 3}});
    script.at(50, 1).switchTo(8, 0).at(90).switchTo(7, 0);
    OpenedTrace trace(script);
    CHECK(trace.events().front().tid == 7);
    CHECK(trace.snapshot(10).cpus.at(1).tid == 8);
    CHECK(trace.stackOf(7, 20) == "user syscall:read");
    CHECK(trace.filesOf(7, 20) == "3=/a");
}

TEST_CASE("each CPU has an idle task of its own") {
    ScriptedTrace script;
    script.at(10, 0).switchTo(0, 5, 0).at(20, 1).switchTo(0, 6, 0);
    OpenedTrace trace(script);
    const SystemSnapshot state = trace.snapshot(15);
    CHECK(std::ranges::count(state.threads, ThreadKind::Idle, &ThreadState::kind) == 2);
    CHECK(state.cpus.at(0).tid == 5);
    CHECK(state.cpus.at(1).tid == 0);
}

TEST_CASE("a wake-up makes its thread runnable, whichever events were recorded") {
    const auto events = GENERATE(Words{"sched_waking"}, Words{"sched_wakeup"}, Words{"sched_waking", "sched_wakeup"});
    ScriptedTrace script;
    script.at(10).switchTo(5, 0).at(10, 1).switchTo(0, 6, 0);
    for (const std::string& event : events)
        script.at(20, 1).wake(event, 5);
    script.at(30).switchTo(0, 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 19) == "sleeping");
    CHECK(trace.statusOf(5, 20) == "runnable");
    CHECK(trace.inspect(5, 15).wakeup.value().wakerTitle == "t6 (6)");
    CHECK(trace.inspect(5, 30).wakeup.value().wakerTitle == "t6 (6)");
}

TEST_CASE("with only switches, a sleeper runs without a wake-up") {
    ScriptedTrace script;
    script.at(10).switchTo(5, 0).at(30).switchTo(0, 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 29) == "sleeping");
    CHECK(trace.statusOf(5, 30) == "running");
    CHECK_FALSE(trace.inspect(5, 20).wakeup);
}

TEST_CASE("a wake-up that precedes the switch-out keeps its runnable time and its waker") {
    const bool arrives = GENERATE(false, true);
    ScriptedTrace script;
    script.at(1, 1).switchTo(0, 6, 0).at(10, 1).wake("sched_waking", 5).at(12).switchTo(5, 0);
    if (arrives)
        script.at(13).wake("sched_wakeup", 5);
    script.at(40).switchTo(0, 5, 0);
    OpenedTrace trace(script);
    CHECK(trace.statusOf(5, 11) == "running");
    CHECK(trace.statusOf(5, 13) == "runnable");
    CHECK(trace.inspect(5, 20).wakeup.value().wakerTitle == "t6 (6)");
}

TEST_CASE("a wake-up that kept its thread from sleeping does not end a later sleep") {
    ScriptedTrace script;
    script.at(1, 1)
        .switchTo(0, 6, 0)
        .at(10, 1)
        .wake("sched_waking", 5)
        .at(11)
        .leave("read", 1)
        .enter("read")
        .at(12)
        .switchTo(5, 0);
    CHECK(OpenedTrace(script).statusOf(5, 12) == "sleeping");
}

TEST_CASE("an interrupt that wakes is named, not the thread that it interrupted") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 6, 2).at(2).event("irq_handler_entry", {{"irq", 27}, {"name", "nvme0"}});
    script.event("block_rq_complete", {{"dev", 8 << 20}, {"sector", 0}, {"nr_sector", 8}, {"rwbs", 4}});
    script.wake("sched_waking", 5).at(3).event("irq_handler_exit");
    const Wakeup wakeup = OpenedTrace(script).inspect(5, 1).wakeup.value();
    CHECK(wakeup.waker == ThreadId::None);
    CHECK(wakeup.reason == WakeReason::Disk);
    CHECK(wakeup.wakerTitle == "nvme0 (IRQ 27) interrupt on CPU 0, for disk 8:0");
}

TEST_CASE("a wake-up that was only seen to arrive on an idle CPU has no known waker") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 0).at(2).wake("sched_wakeup", 5, 0);
    const Wakeup wakeup = OpenedTrace(script).inspect(5, 1).wakeup.value();
    CHECK(wakeup.reason == WakeReason::Unknown);
    CHECK(wakeup.wakerTitle.empty());
}

TEST_CASE("priorities are on the kernel's scale") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 6).at(2).event("sched_pi_setprio", {{"tid", 6}, {"newprio", -51}});
    OpenedTrace trace(script);
    CHECK(trace.thread(6, 1).priority == 120);
    CHECK(trace.thread(6, 2).priority == 49);
}

TEST_CASE("a threaded handler is woken by an interrupt, not by the thread that was interrupted") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 6).at(2).event("sched_waking", {{"comm", "irq/30-gpu"}, {"tid", 5}});
    const Wakeup wakeup = OpenedTrace(script).inspect(5, 1).wakeup.value();
    CHECK(wakeup.waker == ThreadId::None);
    CHECK(wakeup.reason == WakeReason::Interrupt);
}
