#include "core/search/search.hpp"
#include "core/wording/display_template.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

using Times = std::vector<std::int64_t>;

void writeCalls(ScriptedTrace& script) {
    script.enableAllCalls();
    script.at(10).switchTo(0, 5);
    script.at(20).enter("openat", {{"dfd", -100}, {"filename", "/Café/a.log"}, {"flags", 0}});
    script.at(30).leave("openat", -2);
    script.at(40).enter("openat", {{"dfd", -100}, {"filename", "/etc/passwd"}, {"flags", 0}});
    script.at(50).leave("openat", 3);
    script.at(60).enter("read", {{"fd", 3}, {"buf", 0x7ffd12345678}, {"count", 0x7ffd12345678}});
    script.at(70).switchTo(5, 6);
    script.at(80, 1).event("probe", {{"list", std::vector<std::int64_t>{1, 2}}});
}

Times timesOf(OpenedTrace& trace, std::string_view filter) {
    const Search search(trace.scheduler(), Filter::parse(filter), [](const SearchProgress&) {});
    Times times;
    trace.waitFor(search.requestPage(0, 100, [&](const std::vector<EventRecord>& events) {
        for (const EventRecord& event : events)
            times.push_back(toNs(event.time));
    }));
    return times;
}

} // namespace

TEST_CASE("Each test of the language selects its events", "[filter]") {
    ScriptedTrace script;
    writeCalls(script);
    OpenedTrace trace(script);
    for (const auto& [filter, times] : std::vector<std::pair<std::string_view, Times>>{
             {"name == sched_switch", {10, 70}},
             {"event.name = sched_switch & state.pid = 5", {70}},
             {"event.target_pid = 5", {10}},
             {"name ~ ^syscall_exit", {30, 50}},
             {"name !~ 's(ys|ch)'", {80}},
             {"cpu in (1, 9)", {80}},
             {"fields.ret < 0", {30}},
             {"fields.ret == −2", {30}},
             {"fields.ret == enoent", {30}},
             {"fields.ret == 0xFFFFFFFFFFFFFFFE", {30}},
             {"fields.ret > -2.5 && fields.ret < 3.5", {30, 50}},
             {"fields.ret == 3.5 || fields.ret > 18446744073709551615", {}},
             {"fields.ret ~ '^-'", {30}},
             {"fields.fd == /etc/passwd", {60}},
             {"fields.fd ~ passwd && fields.fd != /etc/group", {60}},
             {"fields.fd not in (4, /etc/passwd)", {}},
             {"fields.list == '[1,2]'", {80}},
             // What an event lacks, or the trace does not tell, passes no test.
             {"fields.ret != 3", {30}},
             {"!(fields.ret == 3) && time > +35ns", {60, 70, 80}},
             {"tid != 5", {10}},
             {"time >= 0.00000002 && time <= +20 ns", {20, 30}},
             {"comm == t5 ^ name ~ syscall", {70}},
             // The state is the one before the event.
             {"mode == syscall && time > +10ns", {30, 50, 70}},
             {"submode == read && status == running", {70}},
             {"CAFÉ/A.log", {20}},
             {"a.l.g", {}},
             {"T6 or PROBE", {70, 80}},
             {"T5", {10, 20, 30, 40, 50, 60, 70}}}) {
        CAPTURE(filter);
        CHECK(timesOf(trace, filter) == times);
    }
}

TEST_CASE("Fields read well, also in a display template", "[filter]") {
    ScriptedTrace script;
    writeCalls(script);
    OpenedTrace trace(script);
    const std::vector<EventRecord> events = trace.events();
    CHECK(applyTemplate("{ret}, {ret:d}", events[2]) == "-2 (ENOENT), -2");
    CHECK(applyTemplate("{{{ filename }}} {other} {", events[3]) == "{/etc/passwd} {other} {");
    CHECK(applyTemplate("{fd} {buf} {count} {fd:x}", events[5]) ==
          "3 (/etc/passwd) 0x7ffd12345678 140724908873336 0x3");

    CHECK(templateProblem("{{{fd:x}}}", {"fd"}).empty());
    CHECK(templateProblem("{fe}", {"fd"}) == "This event has no field \"fe\".");
    CHECK(templateProblem("{fd", {"fd"}).starts_with("A \"{\" has no partner"));
    CHECK(templateProblem("{fd:q}", {"fd"}).starts_with("\"q\" is no style"));
}

TEST_CASE("A thread's whole name matches the part that the kernel has kept", "[filter]") {
    ScriptedTrace script;
    script.at(10).switchTo(0, 5);
    script.at(20).event("task_rename", {{"pid", 5}, {"newcomm", "systemd-journal"}});
    script.at(30).event("probe", {{"text", "other"}});
    script.at(40).event("sched_switch", {{"prev_comm", "systemd-journal"},
                                         {"prev_tid", 5},
                                         {"prev_prio", 20},
                                         {"prev_state", 1},
                                         {"next_comm", "t6"},
                                         {"next_tid", 6},
                                         {"next_prio", 20}});
    script.at(50).event("probe", {{"text", "systemd-journal"}});
    OpenedTrace trace(script);
    for (const auto& [filter, times] :
         std::vector<std::pair<std::string_view, Times>>{{"comm == systemd-journald", {30, 40}},
                                                         {"comm in (x, systemd-journald)", {30, 40}},
                                                         {"comm ~ systemd-journald", {30, 40}},
                                                         {"comm != systemd-journald && time > +15ns", {50}},
                                                         {"SYSTEMD-JOURNALD", {20, 30, 40}},
                                                         {"fields.newcomm == systemd-journald", {20}},
                                                         {"fields.text == systemd-journald", {}},
                                                         {"comm == systemd-journa || comm == t5x", {}}}) {
        CAPTURE(filter);
        CHECK(timesOf(trace, filter) == times);
    }
}

TEST_CASE("A value matches under the name that the event list shows", "[filter]") {
    OpenedTrace trace({.paths = {recordedTrace(GENERATE("known", "all-events", "ftrace-v7.dat", "perf-ctf"))}});
    // By filter.
    std::map<std::string, std::uint64_t> shown;
    for (const EventRecord& event : trace.events())
        for (const FieldRecord& field : event.fields)
            if (const std::size_t name = field.text.find(" (");
                name != std::string::npos && field.text.ends_with(')') &&
                (field.name == "vec" || field.name == "oldfd" || field.name == "id" || field.name == "ret" ||
                 field.name == "prev_state"))
                ++shown[fieldSubject(field.name) +
                        " == " + filterValue(field.text.substr(name + 2, field.text.size() - name - 3))];
    CHECK(shown.contains("fields.vec == SCHED"));
    for (const auto& [filter, count] : shown) {
        SearchProgress found;
        const Search search(trace.scheduler(), Filter::parse(filter),
                            [&](const SearchProgress& news) { found = news; });
        trace.waitUntil([&] { return found.done; });
        CAPTURE(filter);
        CHECK(found.matches == count);
    }
}
