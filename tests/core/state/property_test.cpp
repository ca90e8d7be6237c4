#include "core/index/replay.hpp"
#include "core/scheduler/job.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"
#include "tests/support/rerecording.hpp"

#include <random>
#include <set>

using namespace weft;
using namespace weft::test;

namespace {

/// A recording's events with some left out, some moved in time or to another CPU, and losses in between.
void scramble(const std::vector<EventRecord>& recording, unsigned seed, ScriptedTrace& script) {
    std::mt19937 random(seed);
    std::vector<const EventRecord*> events;
    const unsigned keep = 20 + random() % 80;
    for (const EventRecord& event : recording)
        if (random() % 100 < keep)
            events.push_back(&event);
    const std::ptrdiff_t window = std::ptrdiff_t{1} << seed % 14;
    for (auto first = events.begin(); events.end() - first > window; first += window)
        std::shuffle(first, first + window, random);

    std::int64_t time = 1;
    for (const EventRecord* event : events) {
        time += static_cast<std::int64_t>(random() % 3);
        rewrite(*event, script.at(time, static_cast<int>(random() % 20 == 0 ? random() % 4 : event->cpu.value())));
        if (random() % 2000 == 0)
            script.loseUntil(time += 5, 1);
    }
}

/// What is wrong with the state, if anything.
std::string faultIn(const State& state) {
    std::set<std::uint32_t> onCpu;
    for (const Cpu& cpu : state.hosts.at(0).cpus) {
        if (cpu.id == CpuId::None)
            continue;
        if (!onCpu.insert(cpu.current).second)
            return "a thread is on two CPUs";
        if (!state.threads[cpu.current].alive)
            return "a dead thread is on a CPU";
    }
    std::map<FileTableId, std::uint32_t> users;
    for (const Thread& thread : state.threads) {
        if (!thread.alive)
            continue;
        if (thread.isRunning() && !onCpu.contains(thread.slot))
            return "a running thread is on no CPU";
        if (thread.depth < 1 || thread.depth > Thread::maxDepth)
            return "a stack is out of bounds";
        if (thread.tid > 0 && state.hosts[0].slotByTid.at(thread.tid) != thread.slot)
            return "two living threads have one TID";
        ++users[thread.files];
    }
    for (const auto& [id, table] : state.fileTables)
        if (table.users != users[id])
            return "a descriptor table has leaked";
    return {};
}

} // namespace

TEST_CASE("shuffled and thinned events keep the state sound") {
    static const std::vector<EventRecord> recording = OpenedTrace({.paths = {recordedTrace("tid-reuse")}}).events();
    static const std::vector<EventRecord> withCalls = OpenedTrace({.paths = {recordedTrace("all-events")}}).events();
    const unsigned seed = GENERATE(1, 2, 3, 6, 9, 10, 12, 13);
    CAPTURE(seed);
    ScriptedTrace script;
    scramble(seed % 2 ? recording : withCalls, seed, script);

    OpenedTrace trace(script);
    std::string fault;
    std::uint64_t events = 0;
    trace.inChunk([&](Chunk& chunk) {
        for (Replay& replay = chunk.replay(); fault.empty() && replay.next(); ++events) {
            replay.apply();
            if (events % 16 == 0)
                fault = faultIn(replay.state());
        }
    });
    CAPTURE(fault);
    CHECK(fault.empty());
    CHECK(events == trace.status().events);
    CHECK_FALSE(trace.catalog().threads.empty());
}
