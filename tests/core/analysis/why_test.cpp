#include "core/analysis/why/cause_totals.hpp"
#include "core/analysis/why/why.hpp"
#include "tests/core/analysis/analysis_support.hpp"

#include <random>

using namespace weft;
using namespace weft::test;

namespace {

Explanation lifeOf(OpenedTrace& trace, const ThreadChoice& choice) {
    return trace.ask<Explanation>(requestExplanation, WhyQuery{threadFitting(trace, choice)});
}

/// "t5 timer 30, t6 running 10": the steps of the wait around `time`.
std::string pathAt(OpenedTrace& trace, Tid tid, std::int64_t time) {
    const auto why =
        trace.ask<Explanation>(requestExplanation, WhyQuery{threadFitting(trace, {tid}), timestampFromNs(time)});
    std::string text;
    for (const PathStep& step : why.path) {
        const Cause& cause = why.causes[step.cause];
        text += (text.empty() ? "" : ", ") + cause.thread.name + ' ' + std::string(nameOf(cause.reason)) + ' ' +
                (cause.holder ? cause.holder->name + ' ' : "") + std::to_string(step.range.length().count());
    }
    return text;
}

/// The longest cause with this reason.
Cause causeWith(const Explanation& why, Reason reason) {
    const auto found = std::ranges::find(why.causes, reason, &Cause::reason);
    REQUIRE(found != why.causes.end());
    return *found;
}

ScriptedTrace& softIrq(ScriptedTrace& script, const std::string& step, int vector) {
    return script.event("irq_softirq_" + step, {{"vec", vector}});
}

constexpr int netRx = 3;

} // namespace

TEST_CASE("a priority inversion is named, with who held the CPU and at what priority") {
    OpenedTrace trace({.paths = {recordedTrace("inversion")}});
    const Explanation why = lifeOf(trace, {.comm = "control-loop"});
    const Cause& first = why.causes.front();
    CHECK(first.thread.name == "logger");
    REQUIRE(first.holder);
    CHECK(first.holder->name == "encoder");
    CHECK(priorityText(*first.holder->priority) == "real-time 50");
    CHECK(priorityText(*first.thread.priority) == "real-time 10");
    CHECK(numberOf(first.cpu) == 1U);
    CHECK(first.isInversion);
    CHECK(why.shareOf(first) > 0.7);
    REQUIRE(why.summary.size() == 3);
    CHECK(why.summary[0].find("waited in futex for logger") != std::string::npos);
    CHECK(why.summary[2].starts_with("This is a priority inversion"));

    // To be outranked is no inversion.
    CHECK(std::ranges::none_of(lifeOf(trace, {.comm = "logger"}).causes, &Cause::isInversion));
}

TEST_CASE("sleeps lead to a timer, and direct I/O to its disk, whatever the tracer") {
    const char* name = GENERATE("known", "all-events", "perf-ctf");
    CAPTURE(name);
    OpenedTrace trace({.paths = {recordedTrace(name)}});
    const Cause sleep = lifeOf(trace, {.comm = "sleeper"}).causes.front();
    CHECK(sleep.reason == Reason::Timer);
    CHECK(sleep.call == "clock_nanosleep");
    CHECK(sleep.count >= 10);
    const Cause disk = causeWith(lifeOf(trace, {.comm = "disk-io"}), Reason::Disk);
    CHECK(disk.call.ends_with("64"));
    CHECK(!disk.device.empty());
}

TEST_CASE("a threaded handler leads to its device") {
    OpenedTrace trace({.paths = {recordedTrace("preempt-rt")}});
    const Explanation why = lifeOf(trace, {.comm = "dd"});
    const Cause disk = causeWith(why, Reason::Disk);
    CHECK(disk.thread.name == "dd");
    CHECK(disk.device == "vdb");
    CHECK(disk.object == "/dev/vdb");
    CHECK(disk.count >= 15);
    CHECK(std::ranges::any_of(why.causes, [](const Cause& cause) { return cause.thread.name.starts_with("irq/"); }));
}

TEST_CASE("without block and handler events, a threaded handler still names the device, and a sleep its timer") {
    OpenedTrace trace({.paths = {recordedTrace("thin")}});
    const Cause device = causeWith(lifeOf(trace, {.comm = "dd"}), Reason::Interrupt);
    CHECK(device.thread.name == "dd");
    CHECK(device.device.find("virtio") != std::string::npos);
    const Explanation sleep = lifeOf(trace, {.comm = "sleep"});
    CHECK(sleep.causes.front().reason == Reason::Timer);
    CHECK(sleep.causes.front().isInferred);
    CHECK(std::ranges::count(sleep.lacks, Topic::Irqs) == 1);
}

TEST_CASE("a sleep is not put down to a softirq that the unrecorded timer cut into") {
    OpenedTrace trace({.paths = {recordedTrace("rotated")}});
    const Cause sleep = lifeOf(trace, {.comm = "sleeper"}).causes.front();
    CHECK(sleep.reason == Reason::Timer);
    CHECK(sleep.count == 20);
}

TEST_CASE("wakers are followed through several threads, and a handler is not blamed on the thread under it") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).at(10).switchTo(5, 6).at(20).switchTo(6, 9);
    script.at(50).event("x86_irq_vectors_local_timer_entry").wake("sched_waking", 6).wake("sched_wakeup", 6);
    script.event("x86_irq_vectors_local_timer_exit").at(70).switchTo(9, 6, 0);
    script.at(75).wake("sched_waking", 5).wake("sched_wakeup", 5).at(78).switchTo(6, 5).at(90).switchTo(5, 9);
    OpenedTrace trace(script);
    CHECK(pathAt(trace, 5, 10) == "t6 running 10, t6 timer 30, t6 waiting_for_cpu t9 20, t6 running 5, "
                                  "t5 waiting_for_cpu t6 3");
    CHECK(pathAt(trace, 5, 78) == "t5 running 12");
}

TEST_CASE("a network softirq inside a local sender's call leads to that sender") {
    const bool isLocal = GENERATE(true, false);
    ScriptedTrace script;
    script.enableAllCalls().declare("x86_irq_vectors_local_timer_entry").declare("x86_irq_vectors_local_timer_exit");
    script.at(0).switchTo(0, 5).enter("recvfrom").at(10).switchTo(5, 6).at(30).enter("sendto");
    if (!isLocal)
        script.event("irq_handler_entry", {{"irq", 3}, {"name", "eth0"}});
    softIrq(script, "raise", netRx);
    if (!isLocal)
        script.event("irq_handler_exit", {{"irq", 3}});
    softIrq(script.at(40), "entry", netRx).wake("sched_waking", 5).wake("sched_wakeup", 5);
    softIrq(script, "exit", netRx).switchTo(6, 5).at(50).switchTo(5, 0);
    OpenedTrace trace(script);
    CHECK(pathAt(trace, 5, 20) == (isLocal ? "t6 running 20, t6 running 10" : "t5 network 30"));
}

TEST_CASE("a reader of a loopback connection waits for the sender's sleep") {
    OpenedTrace trace({.paths = {recordedTrace("preempt-rt")}});
    const auto threads =
        trace.ask<std::vector<ChosenThread>>(requestChosenThreads, ThreadChoice{.comm = "nc"}, Scope().range);
    const auto why = trace.ask<Explanation>(requestExplanation, WhyQuery{threads.at(0).id});
    CHECK(why.causes.front().reason == Reason::Timer);
    CHECK(why.causes.front().thread.name == "sleep");
    CHECK(why.causes.front().chain.at(1).id == threads.at(1).id);
}

TEST_CASE("the time before a waker's birth is its creator's") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).at(10).switchTo(5, 6).at(30).fork(6, 7).at(32).wake("sched_wakeup_new", 7);
    script.at(35)
        .switchTo(6, 7)
        .at(60)
        .wake("sched_waking", 5)
        .wake("sched_wakeup", 5)
        .switchTo(7, 5)
        .at(70)
        .switchTo(5, 0);
    OpenedTrace trace(script);
    CHECK(pathAt(trace, 5, 20) == "t6 running 22, t7 waiting_for_cpu t6 3, t7 running 25");
}

TEST_CASE("a thread in its own code wakes nobody, so an unrecorded interrupt did") {
    ScriptedTrace script;
    script.enableAllCalls().at(0).switchTo(0, 5).enter("read").at(10).switchTo(5, 6).leave("read", 0);
    script.at(30).wake("sched_waking", 5).wake("sched_wakeup", 5).switchTo(6, 5, 0).at(40).switchTo(5, 6);
    OpenedTrace trace(script);
    CHECK(pathAt(trace, 5, 20) == "t5 interrupt 20");
}

TEST_CASE("without wake-ups, a wait is unknown and the missing events are named") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).at(10).switchTo(5, 6).at(30).switchTo(6, 5, 0).at(45).switchTo(5, 6).at(50).switchTo(6,
                                                                                                                     0);
    OpenedTrace trace(script);
    CHECK(pathAt(trace, 5, 20) == "t5 unknown 20");
    CHECK(pathAt(trace, 6, 40) == "t6 waiting_for_cpu t5 15");
    CHECK(lifeOf(trace, {5}).lacks == std::vector{Topic::Wakeups});
}

TEST_CASE("any explanation covers its range without gaps, and its causes add up to it") {
    const char* name = GENERATE("known", "lost-events", "snapshot", "tid-reuse", "rotated", "thin", "perf-ctf");
    OpenedTrace trace({.paths = {recordedTrace(name)}});
    const TimeRange whole = *trace.status().read;
    const std::size_t threads = trace.catalog().threads.size();
    std::mt19937_64 random(11);
    const auto anyTime = [&] { return whole.begin + Duration(random() % whole.length().count()); };
    for (int round = 0; round < 60; ++round) {
        WhyQuery query{idAt<ThreadId>(random() % threads)};
        if (const Timestamp time = anyTime(); round % 3 == 0)
            query.when = time;
        else if (round % 3 == 1)
            query.when = TimeRange{time, time + whole.length() / 3};
        const auto why = trace.ask<Explanation>(requestExplanation, query);
        CAPTURE(name, round);
        Timestamp reached = why.range.begin;
        std::vector<Duration> sums(why.causes.size());
        for (const PathStep& step : why.path) {
            reached = step.range.begin == reached ? step.range.end : Timestamp::min();
            sums[step.cause] += step.range.length();
        }
        CHECK(reached == why.range.end);
        CHECK(std::ranges::equal(sums, why.causes, {}, {}, &Cause::duration));
        CHECK(std::ranges::is_sorted(sums, std::greater()));
    }
}

TEST_CASE("a wait before a migration is owed to the CPU whose queue it was in") {
    OpenedTrace trace({.paths = {recordedTrace("migrated")}});
    const Cause first = lifeOf(trace, {.comm = "queued"}).causes.front();
    REQUIRE(first.holder);
    CHECK(first.holder->name == "backup");
    CHECK(numberOf(first.cpu) == 1U);
    CHECK(first.duration > std::chrono::milliseconds(190));
}

TEST_CASE("a thread that does handlers' work is woken by the handler that has just ended") {
    const auto [comm, handler, reason] = GENERATE(std::tuple("ksoftirqd/0", "gpu", WakeReason::Interrupt),
                                                  std::tuple("irq/3-iwlwifi", "iwlwifi", WakeReason::Network));
    ScriptedTrace script;
    script.at(1).switchTo(5, 6).at(2).event("irq_handler_entry", {{"irq", 3}, {"name", handler}});
    script.event("irq_handler_exit").at(3).event("sched_waking", {{"comm", comm}, {"tid", 5}});
    const Wakeup wakeup = OpenedTrace(script).inspect(5, 1).wakeup.value();
    CHECK(wakeup.waker == ThreadId::None);
    CHECK(wakeup.reason == reason);
    CHECK(wakeup.wakerTitle == std::string(handler) + " (IRQ 3) interrupt on CPU 0");
}

TEST_CASE("a handler's thread that takes in a packet wakes for the network") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).at(10).switchTo(5, 0).at(40).event("sched_waking",
                                                                   {{"comm", "irq/3-radio"}, {"tid", 6}});
    script.event("sched_switch", {{"prev_comm", "t0"},
                                  {"prev_tid", 0},
                                  {"prev_prio", 20},
                                  {"prev_state", 0},
                                  {"next_comm", "irq/3-radio"},
                                  {"next_tid", 6},
                                  {"next_prio", 20}});
    script.event("net_if_receive_skb").event("sched_waking", {{"comm", "t5"}, {"tid", 5}}).switchTo(6, 5);
    OpenedTrace trace(script.at(50).switchTo(5, 0));
    CHECK(pathAt(trace, 5, 20) == "t5 network 30");
}

TEST_CASE("a timer wakes under its old name, also where only the wake-up's arrival is recorded") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5).at(10).switchTo(5, 0).at(40).event("hrtimer_expire_entry").wake("sched_wakeup", 5);
    OpenedTrace trace(script.event("hrtimer_expire_exit").switchTo(0, 5, 0).at(50).switchTo(5, 0));
    CHECK(pathAt(trace, 5, 20) == "t5 timer 30");
}

TEST_CASE("a holder of lower priority is named with the call in which it did not give way") {
    ScriptedTrace script;
    const auto change = [&](int from, int fromPriority, int to, int toPriority) {
        script.event("sched_switch", {{"prev_tid", from},
                                      {"prev_prio", fromPriority},
                                      {"prev_state", 1},
                                      {"next_tid", to},
                                      {"next_prio", toPriority}});
    };
    change(5, -81, 6, 20);
    script.at(5).enter("munmap").at(10).event("sched_waking", {{"tid", 5}}).at(90).leave("munmap", 0);
    change(6, 20, 5, -81);
    script.at(95).enter("munmap");
    OpenedTrace trace(script);
    CHECK(lifeOf(trace, {5}).causes.front().sentence ==
          "thread 5 at real-time 80 was kept off CPU 0 by thread 6 at nice 0, which has a lower priority and did not "
          "give way in munmap");
}

TEST_CASE("a sleep that ends late because its CPU was stuck says so") {
    constexpr std::int64_t ms = 1'000'000;
    const bool tellsExpiry = GENERATE(false, true);
    ScriptedTrace script;
    script.at(1).switchTo(0, 5).enter("nanosleep");
    if (tellsExpiry)
        script.event("timer_hrtimer_start", {{"hrtimer", 8}, {"expires", 1002 * ms}});
    softIrq(script.switchTo(5, 0).at(ms), "entry", 7);
    for (std::int64_t time = 2; time < 80; ++time)
        script.at(time * ms, 1).event("kmem_kfree");
    script.at(80 * ms).event("x86_irq_vectors_local_timer_entry");
    if (tellsExpiry)
        script.event("timer_hrtimer_expire_entry", {{"hrtimer", 8}, {"now", 1080 * ms}});
    script.wake("sched_waking", 5).event("timer_hrtimer_expire_exit").event("x86_irq_vectors_local_timer_exit");
    softIrq(script, "exit", 7).switchTo(0, 5, 0).leave("nanosleep", 0);
    OpenedTrace trace(script);
    const Explanation why = lifeOf(trace, {5});
    CHECK(why.causes.front().sentence ==
          std::string("t5 (5) woke late from nanosleep: CPU 0 was stuck in the SCHED handler") +
              (tellsExpiry ? "" : ", it seems"));
    const Duration late((tellsExpiry ? 78 : 79) * ms);
    CHECK(why.reasons ==
          std::vector{std::pair(Reason::Interrupt, late), std::pair(Reason::Timer, Duration(80 * ms - 1) - late)});
}

TEST_CASE("a path of too many steps is summarised, and still covers the range") {
    CauseTotals found;
    found.range = nanoseconds(0, 3'000'000);
    for (std::int64_t time = 0; time < 3'000'000; time += 10) {
        found.add(nanoseconds(time, time + 1), {ThreadId{1}}, CpuId::None, {});
        found.add(nanoseconds(time + 1, time + 10), {ThreadId{2}}, CpuId::None, {});
    }
    CHECK(found.pathIsSummary);
    CHECK(found.path.size() <= maxPathSteps);
    CHECK(found.path.front().thread == ThreadId{2});
    CHECK(found.path.back().range.end == found.range.end);
    CHECK(std::ranges::adjacent_find(found.path, [](const PathStep& step, const PathStep& next) {
              return step.range.end != next.range.begin;
          }) == found.path.end());
    CHECK(found.totals.front().duration == Duration(300'000));
}
