#include "core/analysis/why.hpp"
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
