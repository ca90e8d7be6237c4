#include "core/export/event_export.hpp"
#include "core/export/event_lines.hpp"
#include "core/filter/matcher.hpp"
#include "core/queries/log_marks.hpp"
#include "core/queries/symbols.hpp"
#include "core/wording/describe_event.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"
#include "tests/support/reading_gate.hpp"

#include "core/scheduler/job.hpp"

#include <random>
#include <set>

using namespace weft;
using namespace weft::test;

namespace {

/// What a plain replay of all events finds.
struct Expected {
    std::vector<Match> matches;
    std::string text;
    std::string json;
};

Expected replayAll(OpenedTrace& trace, const Filter& filter) {
    Expected expected;
    trace.inChunk([&](Chunk& chunk) {
        Matcher matcher(filter);
        EventLines text(OutputFormat::Text);
        EventLines json(OutputFormat::Json);
        Replay& replay = chunk.replay();
        for (replay.seek(Position{0}); const Event* event = replay.next(); replay.apply()) {
            if (!matcher.matches(chunk.index(), *event, &replay.state()))
                continue;
            expected.matches.push_back({expected.matches.size(), event->position, event->time,
                                        event->thread ? event->thread->id : ThreadId::None, event->cpu});
            text.append(expected.text, chunk.index(), *event, &replay.state());
            json.append(expected.json, chunk.index(), *event, &replay.state());
        }
    });
    return expected;
}

std::string exported(OpenedTrace& trace, EventExport query) {
    std::string text;
    query.write = [&](std::string_view lines) { return !text.append(lines).empty(); };
    trace.ask<std::uint64_t>(requestEventExport, query);
    return text;
}

std::optional<Position> step(OpenedTrace& trace, const Search& search, std::variant<Position, Timestamp> place,
                             MatchStep kind) {
    std::optional<Position> found;
    trace.waitFor(search.requestMatch(place, kind, [&](std::optional<Match> match) {
        found = match ? std::optional(match->position) : std::nullopt;
    }));
    return found;
}

void checkList(OpenedTrace& trace, const Search& search, const std::vector<Match>& matches) {
    const auto positionOf = [&](std::size_t number) {
        return number < matches.size() ? std::optional(matches[number].position) : std::nullopt;
    };
    std::mt19937_64 random(5);
    for (const std::size_t first : {std::size_t{0}, random() % matches.size(), matches.size() - 1}) {
        std::vector<EventRecord> page;
        trace.waitFor(
            search.requestPage(first, 30, [&](std::vector<EventRecord> events) { page = std::move(events); }));
        REQUIRE(page.size() == std::min<std::size_t>(30, matches.size() - first));
        for (std::size_t row = 0; row < page.size(); ++row) {
            REQUIRE(page[row].position == matches[first + row].position);
            REQUIRE(page[row].thread == matches[first + row].thread);
        }
        const Match& match = matches[first];
        CHECK(step(trace, search, match.position, MatchStep::AtOrBefore) == match.position);
        CHECK(step(trace, search, match.position, MatchStep::Next) == positionOf(first + 1));
        CHECK(step(trace, search, match.position, MatchStep::Previous) == positionOf(first - 1));
        const auto later = std::ranges::upper_bound(matches, match.time, {}, &Match::time);
        CHECK(step(trace, search, match.time, MatchStep::Next) == positionOf(later - matches.begin()));
    }
    CHECK(step(trace, search, Timestamp::min(), MatchStep::AtOrBefore) == matches.front().position);
}

void checkMarks(OpenedTrace& trace, const Search& search, const std::vector<Match>& matches) {
    const Match& middle = matches[matches.size() / 2];
    const MarkQuery query{{RowKey::of(middle.cpu), RowKey::of(middle.cpu), RowKey::of(middle.thread)},
                          {matches[matches.size() / 3].time, matches.back().time},
                          200};
    std::vector<bool> all(200);
    std::vector<std::vector<bool>> rows(3, all);
    for (const Match& match : matches) {
        if (!query.range.contains(match.time))
            continue;
        const std::size_t pixel = query.pixelOf(match.time);
        all[pixel] = true;
        if (match.cpu == middle.cpu)
            rows[0][pixel] = rows[1][pixel] = true;
        if (match.thread == middle.thread)
            rows[2][pixel] = true;
    }
    if (middle.thread == ThreadId::None)
        rows[2].clear();
    MatchMarks marks;
    trace.waitFor(search.requestMarks(query, [&](MatchMarks result) { marks = std::move(result); }));
    CHECK(marks.done);
    CHECK(marks.all == all);
    CHECK(marks.rows == rows);
}

std::set<std::string> functionsIn(const FunctionNames& names) {
    std::set<std::string> functions;
    for (const auto& [label, name] : names.names)
        functions.insert(name);
    return functions;
}

} // namespace

TEST_CASE("A search finds what a plain replay finds", "[filter]") {
    for (const char* name : {"known", "kernel-and-app", "lost-events", "tid-reuse", "rotated", "perf-ctf"}) {
        OpenedTrace trace({.paths = {recordedTrace(name)}, .checkpointInterval = 3000});
        std::size_t total = 0;
        for (const char* text :
             {"fields.ret < 0", "name ~ 'exec|fork|rename|ust|exit_group' && tid > 0", "cpu == 1",
              "comm ~ '^[a-m]' && !(pid < 100) && name ~ sched", "mode == irq || fields.fd == 1", "SPIN ^ time < +20ms",
              "mode in (softirq, kernel) && name ~ sched_", "comm == workload || comm == sh",
              "comm != sleeper && tid > 150", "fields.vec == SCHED || fields.fd ~ log || name == sched_wakeup"}) {
            CAPTURE(name, text);
            const Filter filter = Filter::parse(text);
            const Expected expected = replayAll(trace, filter);
            CHECK((exported(trace, {.filter = filter}) == expected.text));
            CHECK((exported(trace, {.filter = filter, .format = OutputFormat::Json}) == expected.json));

            SearchProgress progress;
            const Search search(trace.scheduler(), filter, [&](SearchProgress news) { progress = std::move(news); });
            if (!expected.matches.empty()) {
                checkList(trace, search, expected.matches);
                checkMarks(trace, search, expected.matches);
            }
            trace.waitUntil([&] { return progress.done; });
            CHECK(progress.matches == expected.matches.size());
            std::set<ThreadId> threads;
            for (const Match& match : expected.matches)
                threads.insert(match.thread);
            threads.erase(ThreadId::None);
            CHECK(*progress.threads == std::vector(threads.begin(), threads.end()));
            total += expected.matches.size();
        }
        CHECK(total > 1000);
    }
}

TEST_CASE("Events of equal time keep their order in a search", "[filter]") {
    ScriptedTrace script;
    for (int round = 0; round < 300; ++round)
        for (int cpu = 2; cpu >= 0; --cpu)
            script.at(round / 7, cpu).switchTo(10 * cpu + 1 + round % 2, 10 * cpu + 2 - round % 2).event("tick");
    OpenedTrace trace({.paths = {script.write()}, .checkpointInterval = 25});
    const Filter filter = Filter::parse("name == tick && tid != 12");
    const Expected expected = replayAll(trace, filter);
    REQUIRE(expected.matches.size() == 750);
    CHECK(exported(trace, {.filter = filter}) == expected.text);
    checkList(trace, Search(trace.scheduler(), filter, [](const SearchProgress&) {}), expected.matches);
}

TEST_CASE("A search that starts while the trace is read ends with all matches", "[filter]") {
    for (const char* text : {"fields.ret < 0", "pid > 100 && comm ~ e"}) {
        const ScratchFolder cache;
        const OpenOptions options{
            .paths = {recordedTrace("known")}, .checkpointInterval = 1000, .cacheFolder = cache.path()};
        std::optional<Search> search;
        SearchProgress progress;
        ReadingGate gate(1);
        BlockingTrace trace(gate.guard(options), [&](const TraceStatus&) {
            progress.done = false;
            search->update();
        });
        search.emplace(trace.scheduler(), Filter::parse(text),
                       [&](SearchProgress news) { progress = std::move(news); });
        trace.waitUntil([&] { return progress.matches > 0; });
        const std::uint64_t early = progress.matches;
        CHECK(trace.status().phase == Phase::Reading);
        gate.open();
        trace.waitUntilRead();
        trace.waitUntil([&] { return progress.done; });
        CHECK(progress.matches > early);
        search.reset();
        OpenedTrace complete(options);
        CHECK(progress.matches == replayAll(complete, Filter::parse(text)).matches.size());
    }
}

TEST_CASE("An export keeps to its range and limit, and its cells are text", "[filter]") {
    ScriptedTrace script;
    for (int time = 1; time <= 9; ++time)
        script.at(time).event("=note", {{"text", "a,\"b\""}, {"n", time}});
    OpenedTrace trace(script);
    CHECK(exported(trace, {.range = {timestampFromNs(3), timestampFromNs(8)},
                           .filter = Filter::parse("fields.n != 3"),
                           .limit = 1,
                           .format = OutputFormat::Csv})
              .ends_with(R"(,0,,,'=note,"{""text"":""a,\""b\"""",""n"":4}",{})"
                         "\n"));
}

TEST_CASE("Log lines are marks on their threads' rows", "[filter]") {
    OpenedTrace trace({.paths = {recordedTrace("kernel-and-app")}});
    const std::vector<Match> lines = replayAll(trace, Filter::parse("name == lttng_ust_tracef:event")).matches;
    const ThreadId thread = lines.at(0).thread;
    const auto count = static_cast<std::uint64_t>(std::ranges::count(lines, thread, &Match::thread));
    REQUIRE(count > 1);
    MarkQuery query{{RowKey::of(thread)}, {lines.front().time, lines.back().time}, 1'000'000};
    CHECK(trace.ask<std::vector<LogMark>>(requestLogMarks, query).size() == count);

    query.width = 1;
    const auto marks = trace.ask<std::vector<LogMark>>(requestLogMarks, query);
    REQUIRE(marks.size() == 1);
    CHECK(marks[0].count == count);
    CHECK(marks[0].position == lines[0].position);
    CHECK(marks[0].text == "request 0: =SUM(A1) <b>café</b> \"quoted\", comma");
}

TEST_CASE("Functions are named from the traced build and from no other", "[filter]") {
    namespace fs = std::filesystem;
    const ScratchFolder scratch;
    const fs::path copy = scratch.copyOf("kernel-and-app");
    OpenedTrace trace({.paths = {copy}});
    const auto namesWith = [&](const std::vector<fs::path>& paths) {
        return *trace.ask<std::shared_ptr<const FunctionNames>>(requestFunctionNames, paths);
    };
    const FunctionNames beside = namesWith({});
    CHECK(functionsIn(beside) ==
          std::set<std::string>{"fib", "handle_request", "main", "parse_request", "serve", "store_reply"});
    REQUIRE(beside.binaries.size() == 1);
    const std::string label = beside.binaries[0].path + "+0x1588";
    CHECK(beside.nameOf(label) == "fib");

    fs::rename(copy / "app", scratch.path() / "renamed");
    fs::copy_file("/proc/self/exe", copy / "app");
    const FunctionNames other = namesWith({});
    CHECK(other.nameOf(label) == "app+0x1588");
    CHECK(other.binaries.at(0).problem.ends_with("is not the build that was traced."));
    CHECK(namesWith({scratch.path() / "renamed"}).names == beside.names);
}
