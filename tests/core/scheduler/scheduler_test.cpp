#include "core/base/errors.hpp"
#include "core/index/replay.hpp"
#include "core/queries/summary.hpp"
#include "core/scheduler/replay_request.hpp"
#include "core/store/cache.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"
#include "tests/support/reading_gate.hpp"

#include <latch>

using namespace weft;
using namespace weft::test;

namespace {

/// Keeps the scheduler's thread busy, so that requests queue up together.
class Hold {
public:
    explicit Hold(Scheduler& scheduler)
        : ticket_(submitSteps(scheduler, Priority::Interactive, [gates = gates_](Chunk&) {
              gates->entered.count_down();
              gates->released.wait();
              return true;
          })) {
        gates_->entered.wait();
    }

    void release() { gates_->released.count_down(); }

private:
    struct Gates {
        std::latch entered{1};
        std::latch released{1};
    };

    std::shared_ptr<Gates> gates_ = std::make_shared<Gates>();
    Ticket ticket_;
};

ReplayRequest noting(ReplayRequest request, std::vector<Position>& seen) {
    request.beforeUpdate = [&seen](Chunk&, const Event& event) { seen.push_back(event.position); };
    return request;
}

OpenOptions known() {
    return {.paths = {recordedTrace("known")}, .checkpointInterval = 1000};
}

} // namespace

TEST_CASE("a request ends at its time, position or count, whichever comes first") {
    OpenedTrace trace(known());
    const std::vector<EventRecord> events = trace.events();
    const auto span = [&](ReplayRequest request) {
        std::vector<Position> seen;
        trace.waitFor(trace.scheduler().submit(noting(std::move(request), seen), Priority::Normal));
        return seen.empty() ? std::vector<std::uint64_t>()
                            : std::vector{raw(seen.front()), raw(seen.back()), seen.size()};
    };
    using Numbers = std::vector<std::uint64_t>;
    CHECK(span({.start = events[1500].time, .endTime = events[20'000].time}) == Numbers{1500, 20'000, 18'501});
    CHECK(span({.start = Position{10}, .endTime = events[99].time, .endPosition = Position{20}}) ==
          Numbers{10, 19, 10});
    CHECK(span({.start = Position{10}, .endPosition = Position{20}, .count = 3}) == Numbers{10, 12, 3});
    CHECK(span({.start = Position{25'040}}) == Numbers{25'040, 25'041, 2});
    CHECK(span({.start = Position{99'999}}).empty());
    CHECK(span({.count = 0}).empty());
}

TEST_CASE("hooks run in order, and see the state before and after the update") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 6).at(2).switchTo(6, 7).at(3).switchTo(7, 8);
    OpenedTrace trace(script);
    std::string log;
    const auto logs = [&](const char* word) { return [&log, word](Chunk&) { log += word; }; };
    const auto logThread = [&](const Chunk& chunk, const Event& event) {
        const State& state = chunk.replay().state();
        log += std::to_string(state.runningOn(*state.find(event.cpu))->tid);
        return event.position != Position{1};
    };
    trace.waitFor(trace.scheduler().submit(ReplayRequest{.beforeRequest = logs("["),
                                                         .beforeChunk = logs("("),
                                                         .beforeUpdate = logThread,
                                                         .afterUpdate = logThread,
                                                         .afterChunk = logs(")"),
                                                         .afterRequest = logs("]")},
                                           Priority::Normal));
    CHECK(log == "[(5667)]");
}

TEST_CASE("overlapping requests share one pass that reads each event once") {
    OpenedTrace trace(known());
    const Timestamp middle = trace.events()[9000].time;
    // Both note into one list. Two passes would make it go back.
    std::vector<Position> seen;
    Hold hold(trace.scheduler());
    const Ticket late =
        trace.scheduler().submit(noting({.start = middle, .endPosition = Position{24'000}}, seen), Priority::Normal);
    const Ticket early = trace.scheduler().submit(
        noting({.start = Position{100}, .endPosition = Position{20'000}}, seen), Priority::Normal);
    hold.release();
    trace.waitFor(late);
    trace.waitFor(early);
    CHECK(seen.size() == 19'900 + 15'000);
    CHECK(std::ranges::is_sorted(seen));
    CHECK(std::ranges::count(seen, Position{12'345}) == 2);
}

TEST_CASE("an urgent request gets its turn between two chunks of a long one") {
    OpenedTrace trace(known());
    std::vector<Position> seen;
    std::size_t seenByThen = 0;
    Ticket urgent;
    ReplayRequest slow = noting({}, seen);
    slow.beforeRequest = [&](Chunk&) {
        urgent = submitSteps(trace.scheduler(), Priority::Interactive, [&](Chunk&) {
            seenByThen = seen.size();
            return true;
        });
    };
    trace.waitFor(trace.scheduler().submit(slow, Priority::Background));
    CHECK(seenByThen > 0);
    CHECK(seenByThen < seen.size());
}

TEST_CASE("a cancelled request delivers nothing") {
    OpenedTrace trace(known());
    int deliveries = 0;
    const Receiver<std::vector<EventRecord>> count = [&](const std::vector<EventRecord>&) { ++deliveries; };

    SECTION("before it starts") {
        Hold hold(trace.scheduler());
        requestEvents(trace.scheduler(), Position{0}, 10, count).cancel();
        hold.release();
    }
    SECTION("with its result already on the way") {
        std::latch posted(1);
        Ticket ticket = requestEvents(trace.scheduler(), Position{0}, 10, count);
        const Ticket later = submitSteps(trace.scheduler(), Priority::Background, [&](Chunk&) {
            posted.count_down();
            return true;
        });
        posted.wait();
        ticket.cancel();
        trace.waitFor(later);
    }
    trace.events();
    CHECK(deliveries == 0);
}

TEST_CASE("a view's new request replaces its old one") {
    OpenedTrace trace(known());
    std::vector<Position> delivered;
    Ticket ticket;
    for (const int first : {10, 20, 30})
        ticket =
            requestEvents(trace.scheduler(), idAt<Position>(first), 1,
                          [&](const std::vector<EventRecord>& events) { delivered.push_back(events.at(0).position); });
    trace.waitFor(ticket);
    CHECK(delivered == std::vector{Position{30}});
}

TEST_CASE("a job that throws fails alone, and its owner is told") {
    OpenedTrace trace(known());
    std::vector<std::string> told;
    const Receiver<std::string> tell = [&](const std::string& text) { told.push_back(text); };
    Ticket ticket = submitSteps(trace.scheduler(), Priority::Normal, [&](Chunk& chunk) -> bool {
        chunk.deliver<std::string>(tell, "so far");
        chunk.replay().seek(Position{77});
        chunk.replay().next();
        throw std::length_error("too long");
    });
    ticket.onFailure(tell);
    trace.waitFor(ticket);
    CHECK(told == std::vector<std::string>{"so far", "A result could not be worked out: too long."});
    CHECK(ticket.failure() == told.back());
    CHECK(trace.status().phase == Phase::Complete);
    CHECK(trace.events().size() == 25'042);
}

TEST_CASE("who waits for a request that fails gets an exception, unless it was cancelled") {
    OpenedTrace trace(known());
    const auto failing = [](Chunk&) -> bool { throw std::bad_alloc(); };
    CHECK_THROWS_WITH(trace.waitFor(submitSteps(trace.scheduler(), Priority::Normal, failing)),
                      "A result could not be worked out: there is not enough memory.");
    submitSteps(trace.scheduler(), Priority::Interactive, failing).cancel();
    CHECK(trace.events().size() == 25'042);
}

TEST_CASE("a hook that throws ends its own request, and the others in the pass miss no event") {
    OpenedTrace trace(known());
    const int failingHook = GENERATE(range(0, 6));
    int callsAfterFailure = -1;
    const auto hook = [&](int number, bool isDue = true) {
        if (callsAfterFailure >= 0 || (number == failingHook && isDue))
            if (++callsAfterFailure == 0)
                throw std::runtime_error("no.");
        return true;
    };
    const ReplayRequest failing{
        .count = 10'000,
        .beforeRequest = [&](Chunk&) { hook(0); },
        .beforeChunk = [&](Chunk&) { hook(1); },
        .beforeUpdate = [&](Chunk&, const Event& event) { hook(2, event.position == Position{500}); },
        .afterUpdate = [&](Chunk&, const Event& event) { return hook(3, event.position == Position{500}); },
        .afterChunk = [&](Chunk&) { hook(4); },
        .afterRequest = [&](Chunk&) { hook(5); }};
    std::vector<Position> seenBefore;
    std::vector<Position> seenAfter;
    int failures = 0;
    Hold hold(trace.scheduler());
    const Ticket before = trace.scheduler().submit(noting({}, seenBefore), Priority::Normal);
    Ticket failed = trace.scheduler().submit(failing, Priority::Normal);
    failed.onFailure([&](const std::string&) { ++failures; });
    const Ticket after = trace.scheduler().submit(noting({}, seenAfter), Priority::Normal);
    hold.release();
    trace.waitUntil([&] { return !before.pending() && !failed.pending() && !after.pending(); });

    CHECK(failures == 1);
    CHECK(callsAfterFailure == 0);
    std::vector<Position> all;
    while (all.size() < trace.status().events)
        all.push_back(idAt<Position>(all.size()));
    CHECK((seenBefore == all && seenAfter == all));
}

TEST_CASE("reading can be stopped, and leaves nothing half-made in the cache") {
    const ScratchFolder cache;
    const OpenOptions options{.paths = {recordedTrace("perf-ctf")}, .cacheFolder = cache.path()};
    {
        BlockingTrace trace(ReadingGate(1).guard(options));
        trace.waitUntil([&] { return trace.status().events > 0; });
        trace.scheduler().stopReading();
        trace.waitUntilRead();
        CHECK(trace.status().phase == Phase::Stopped);
        CHECK(trace.status().events < 79'158);
        CHECK(trace.ask<TraceSummary>(requestSummary).events == trace.status().events);
    }
    // The decoded events may be whole by then, but not the tables.
    CHECK(Cache(cache.path()).entries().size() <= 1);
    CHECK(OpenedTrace(options).status().events == 79'158);
    CHECK(Cache(cache.path()).entries().size() == 2);
}

TEST_CASE("a wait for what can no longer come ends with an error") {
    OpenedTrace trace({.paths = {recordedTrace("inversion")}});
    CHECK_THROWS_AS(trace.waitUntil([] { return false; }), RequestError);
}

TEST_CASE("a path with no trace fails with a sentence that names it") {
    const ScratchFolder empty;
    BlockingTrace trace({.paths = {empty.path()}});
    CHECK_THROWS_AS(trace.waitUntilRead(), OpenError);
    CHECK(trace.status().error.find(empty.path().native()) != std::string::npos);
}
