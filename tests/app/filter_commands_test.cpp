#include "tests/app/program.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace weft::test;

namespace {

Outcome eventsOf(std::string_view trace, const std::string& filter) {
    return runWeft({"events", recordedTrace(trace), "--filter", filter});
}

bool says(const Outcome& outcome, std::string_view words) {
    return outcome.errors.find(words) != std::string::npos;
}

} // namespace

TEST_CASE("An event's name needs no system before it") {
    const std::string trace = GENERATE("ftrace-v7.dat", "perf-ctf");
    for (const auto& [brief, whole] : std::vector<std::pair<std::string, std::string>>{
             {"name == sched_switch", "name == sched:sched_switch"},
             {"name != sched_switch", "!(name == sched:sched_switch)"},
             {"name in (sys_exit, sched_switch)", "name in (raw_syscalls:sys_exit, sched:sched_switch)"},
             {"event.name = sched_switch", "name == sched:sched_switch"},
             {"name !~ ^sched_", "!(name ~ ^sched:)"}}) {
        CAPTURE(trace, brief);
        const Outcome outcome = eventsOf(trace, brief);
        CHECK(outcome.errors.empty());
        CHECK(outcome.lines().size() > 100);
        CHECK((outcome.output == eventsOf(trace, whole).output));
    }
}

TEST_CASE("The manual's filters select events of every tracer") {
    const std::string trace = GENERATE("known", "ftrace-v7.dat", "perf-ctf");
    for (const char* filter :
         {"comm == workload && fields.ret < 0", "WORKLOAD", "name ~ ^sched_ && cpu in (0, 3)", "fields.ret == ENOENT",
          "fields.vec == SCHED", "pid > 0 && mode == irq", "time > +250ms && tid != 0"}) {
        CAPTURE(trace, filter);
        const Outcome outcome = eventsOf(trace, filter);
        CHECK(outcome.errors.empty());
        CHECK(!outcome.output.empty());
    }
}

TEST_CASE("A filter that cannot be meant is refused, and one that does not fit the trace gets a warning") {
    for (const char* filter : {"tid == 181 || 182", "fields.flags & 0x40", "fields.count > 1x", "fields.count != 1x"}) {
        CAPTURE(filter);
        const Outcome outcome = eventsOf("known", filter);
        CHECK(outcome.status == 2);
        CHECK(outcome.output.empty());
        CHECK(outcome.errors.ends_with("^\n"));
    }
    const Outcome warned = eventsOf("known", "name in (sched_switch, sched_wakin)");
    CHECK(warned.status == 0);
    CHECK(warned.lines().size() == 2'212);
    CHECK(says(warned, "Did you mean sched_waking?"));

    CHECK(says(eventsOf("ftrace-v7.dat", "name == syscall_entry_openat"), "fields.id == openat"));

    const Outcome grouped =
        runWeft({"stats", recordedTrace("known"), "--group-by", "cpu,fields.rett", "--filter", "comm == pingr"});
    CHECK(grouped.status == 0);
    CHECK(says(grouped, "Did you mean fields.ret?"));
    CHECK(says(grouped, "Did you mean pinger?"));
}

TEST_CASE("Every command warns of a time outside the trace, and goes on") {
    for (std::vector<std::string> arguments :
         std::vector<std::vector<std::string>>{{"events", "--limit", "1", "--begin"},
                                               {"events", "--end"},
                                               {"state", "--at"},
                                               {"stats", "--begin"},
                                               {"latency", "--kind", "wakeup", "--begin"},
                                               {"why", "--tid", "150", "--begin"}}) {
        CAPTURE(arguments);
        const std::string option = arguments.back();
        arguments.insert(arguments.end(), {"0.5", recordedTrace("known")});
        const Outcome outcome = runWeft(arguments);
        CHECK(outcome.status == 0);
        CHECK(says(outcome, option + " 0.5 is outside the trace. Did you mean +0.5s"));
    }
}
