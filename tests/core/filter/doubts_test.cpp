#include "core/filter/filter_doubts.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

void writeEvents(ScriptedTrace& script) {
    script.declare("block_rq_issue", {{"sector", 0}});
    script.at(100'000'000'000).switchTo(0, 5);
    script.at(101'000'000'000).event("irq_softirq_entry", {{"vec", 7}});
    script.at(102'000'000'000).enter("openat", {{"dfd", -100}, {"filename", "/a"}, {"flags", 0}});
    script.at(103'000'000'000).leave("openat", -2);
}

std::vector<FilterDoubt> doubtsOf(OpenedTrace& trace, std::string_view filter) {
    return trace.ask<std::vector<FilterDoubt>>(requestFilterDoubts, Filter::parse(filter));
}

} // namespace

TEST_CASE("What does not fit the trace is named, with what was likely meant", "[filter]") {
    struct Case {
        std::string_view text, wrong, words;
        bool isFault = false;
    };
    ScriptedTrace script;
    writeEvents(script);
    OpenedTrace trace(script);
    for (const Case& expected : std::vector<Case>{
             {"name == sched_swich", "sched_swich", "Did you mean sched_switch?"},
             {"name not in (sched_switch, softirq_entry)", "softirq_entry", "Did you mean irq_softirq_entry?"},
             {"event.name = sched:sched_switch", "sched:sched_switch", "Did you mean sched_switch?"},
             {"name == block_rq_issue", "block_rq_issue", "declared, but none was recorded"},
             {"name == sched_*", "sched_*", "name ~"},
             {"name ~ ^net_", "^net_", "no event whose name matches"},
             {"host == elsewhere", "elsewhere", "host named elsewhere"},
             {"comm == T5", "T5", "Did you mean t5?"},
             {"fields.rett < 0", "fields.rett", "Did you mean fields.ret?"},
             {"fields.cpu == 0", "fields.cpu", "Did you mean cpu"},
             {"fields.sector > 0", "fields.sector", "declared, but none was recorded"},
             {"fields.ret < 0 && name ~ entry", "fields.ret", "events that the filter names"},
             {"fields.vec == sched", "sched", "Did you mean SCHED?"},
             {"fields.ret == ENOENTT", "ENOENTT", "Did you mean ENOENT?"},
             {"fields.flags == O_RDONLY", "O_RDONLY", "Write the number"},
             {"fields.flags == 1x", "1x", "not a number", true},
             {"fields.flags > many", "many", "not a number", true},
             {"fields.flags == 0644", "0644", "write 420"},
             {"time > 1.5", "1.5", "Did you mean +1.5s"},
             {"comm == t5 || t6", "t6", "comm in (t5, t6)"},
             {"fields.ret != ENOENT && EACCES", "EACCES", "fields.ret not in (ENOENT, EACCES)"},
             {"6 || tid == 5", "6", "tid == 6"},
             {"flags & 64", "64", "as text"}}) {
        CAPTURE(expected.text);
        const std::vector<FilterDoubt> doubts = doubtsOf(trace, expected.text);
        REQUIRE(doubts.size() == 1);
        CAPTURE(doubts[0].message);
        CHECK(expected.text.substr(doubts[0].place.offset, doubts[0].place.length) == expected.wrong);
        CHECK(doubts[0].message.find(expected.words) != std::string::npos);
        CHECK(doubts[0].isFault == expected.isFault);
    }
}

TEST_CASE("A filter that fits the trace is not doubted, even if nothing matches", "[filter]") {
    ScriptedTrace script;
    writeEvents(script);
    OpenedTrace trace(script);
    REQUIRE(trace.status().events == 4);
    for (const std::string_view text :
         {"", "nothing", "404 || 500", "name == sched_switch && cpu == 9", "name ~ openat && fields.ret == -eacces",
          "fields.vec in (TIMER, 3)", "fields.filename == 1x", "comm == t5 && passwd", "comm == t5 || 't6'",
          "time >= +0s && time <= 103", "name == sched_switch || fields.ret < 0", "state.process_status = WAIT"}) {
        CAPTURE(text);
        CHECK(doubtsOf(trace, text).empty());
    }
}
