#include "core/index/replay.hpp"
#include "core/scheduler/job.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <fmt/core.h>

#include <random>

using namespace weft;
using namespace weft::test;

namespace {

std::string textOf(const Index& index, const State& state) {
    std::string text = fmt::format("{} threads seen\n", state.threadsSeen);
    for (const Thread& thread : state.threads) {
        if (!thread.alive)
            continue;
        text += fmt::format("{} {} {} {} {} {} {} {}:", raw(thread.id), thread.tid, thread.pid,
                            index.names.text(thread.name), nameOf(thread.status), toNs(thread.since), raw(thread.cpu),
                            toNs(thread.waker.sent));
        for (const Frame& frame : thread.stack())
            text += fmt::format(" {} {} {} {}", nameOf(frame.mode), raw(frame.name), toNs(frame.changed),
                                frame.cpuTime.count());
        if (const FileTable* files = state.filesOf(thread))
            files->visit([&](std::span<const FileTable::Entry> entries) {
                for (const FileTable::Entry& file : entries)
                    text += fmt::format(" {}={}", file.descriptor, raw(file.path));
            });
        text += '\n';
    }
    for (const Host& host : state.hosts) {
        for (const Cpu& cpu : host.cpus)
            text += fmt::format("CPU {} {} {} {}\n", raw(cpu.id), cpu.current, raw(cpu.gap.look), cpu.gap.losesOthers);
        for (const auto& [device, disk] : host.disks)
            text += fmt::format("disk {} {}\n", device, disk.inFlight.size());
    }
    for (const auto& [thread, stack] : state.userCalls)
        text += fmt::format("calls {} {}\n", raw(thread), stack.calls.size());
    return text;
}

/// Seeks to random events and times, in random order, and counts how often a replay from the start disagrees.
int wrongSeeks(OpenedTrace& trace) {
    int wrong = 0;
    trace.inChunk([&](Chunk& chunk) {
        const Index& index = chunk.index();
        std::mt19937_64 random(7);
        std::map<Position, std::string> afterEvent{{Position{0}, ""}, {Position{index.events}, ""}};
        std::map<Timestamp, std::string> atTime{{index.range.begin, ""}, {index.range.end, ""}};
        for (int round = 0; round < 40; ++round) {
            afterEvent[Position{random() % index.events}];
            atTime[index.range.begin + Duration(random() % index.range.length().count())];
        }

        Player byEvent(index.store, index.bindings, index.names, index.notes, *index.file);
        for (auto& [position, text] : afterEvent) {
            while (byEvent.position() < position && byEvent.next())
                byEvent.apply();
            text = textOf(index, byEvent.state());
            if (position != Position{0})
                atTime[byEvent.time()];
        }
        Player byTime(index.store, index.bindings, index.names, index.notes, *index.file);
        for (auto& [time, text] : atTime) {
            while (byTime.next(time))
                byTime.apply();
            text = textOf(index, byTime.state());
        }

        const auto check = [&](const auto& expected) {
            const auto& [moment, text] = *std::next(expected.begin(), static_cast<long>(random() % expected.size()));
            chunk.replay().seek(moment);
            wrong += textOf(index, chunk.replay().state()) != text;
        };
        for (int round = 0; round < 100; ++round) {
            check(afterEvent);
            if (round % 3 == 0)
                chunk.replay().keepWaypoint();
            check(atTime);
        }
    });
    return wrong;
}

void writeEqualTimes(ScriptedTrace& script) {
    for (int step = 0; step < 600; ++step) {
        const int cpu = step % 3;
        const int turn = step / 3;
        script.at(1 + step / 40, cpu).switchTo(10 * cpu + 1 + turn % 7, 10 * cpu + 1 + (turn + 1) % 7, turn % 3);
    }
}

} // namespace

TEST_CASE("a seek to any time or event equals a replay from the start") {
    const auto [name, interval] = GENERATE(table<std::string, int>({{"known", 25'000},
                                                                    {"inversion", 7},
                                                                    {"lost-events", 61},
                                                                    {"snapshot", 97},
                                                                    {"kernel-and-app", 1000},
                                                                    {"tid-reuse", 50},
                                                                    {"perf-ctf", 4096}}));
    CAPTURE(name);
    OpenedTrace trace({.paths = {recordedTrace(name)}, .checkpointInterval = static_cast<std::uint64_t>(interval)});
    CHECK(wrongSeeks(trace) == 0);
}

TEST_CASE("seeks tell events of equal time apart") {
    ScriptedTrace script;
    writeEqualTimes(script);
    const std::uint64_t interval = GENERATE(1, 7);
    OpenedTrace trace({.paths = {script.write()}, .checkpointInterval = interval});
    CHECK(wrongSeeks(trace) == 0);

    const std::vector<EventRecord> events = trace.events();
    CHECK(
        std::ranges::is_sorted(events, {}, [](const EventRecord& event) { return std::pair(event.time, event.cpu); }));
    CHECK(trace.ask<std::optional<Position>>(requestPositionAt, timestampFromNs(2)) == Position{79});
}

TEST_CASE("the closest seek stops at the last checkpoint that holds nothing later") {
    ScriptedTrace script;
    writeEqualTimes(script);
    OpenedTrace trace({.paths = {script.write()}, .checkpointInterval = 30});
    std::vector<Position> positions;
    trace.inChunk([&](Chunk& chunk) {
        chunk.replay().seekClosest(timestampFromNs(2));
        positions.push_back(chunk.replay().position());
        for (const int position : {29, 30, 119}) {
            chunk.replay().seekClosest(idAt<Position>(position));
            positions.push_back(chunk.replay().position());
        }
    });
    CHECK(positions == std::vector{Position{60}, Position{0}, Position{30}, Position{90}});
}

TEST_CASE("one decoder and many give the same events and states") {
    const std::string name = GENERATE("rotated", "kernel-and-app", "lost-events");
    const auto read = [&](unsigned decoders) {
        const ScratchFolder cache;
        OpenedTrace trace({.paths = {recordedTrace(name)},
                           .decoders = decoders,
                           .checkpointInterval = 1000,
                           .cacheFolder = cache.path()});
        std::string text;
        trace.inChunk([&](Chunk& chunk) {
            for (const auto& entry : chunk.index().checkpoints.entries())
                text += textOf(chunk.index(), CheckpointTable::read(*chunk.index().file, entry).state);
        });
        for (const EventRecord& event : trace.events()) {
            text += fmt::format("{} {} {}", toNs(event.time), event.name, raw(event.thread));
            for (const FieldRecord& field : event.fields)
                text += field.json;
        }
        return text;
    };
    const bool same = read(1) == read(5);
    CHECK(same);
}
