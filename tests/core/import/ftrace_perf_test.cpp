#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <algorithm>
#include <cstring>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t pageBytes = 4096;

/// Where the data of CPU 0 begins in a file of version 6.
std::size_t firstPage(const std::string& bytes) {
    std::uint64_t offset = 0;
    std::memcpy(&offset, &bytes[bytes.find("flyrecord") + 10], sizeof offset);
    return offset;
}

} // namespace

TEST_CASE("trace.dat gives the events that trace-cmd reports, in both versions") {
    const ImportedTrace trace = importTrace(recordedTrace("ftrace-v7.dat"), 4);
    CHECK(trace.eventCount() == 14034);
    CHECK(trace.problems.empty());
    CHECK(trace.description.environment.at("tracer_name") == "ftrace");
    CHECK(trace.description.environment.at("host") == "demo");
    CHECK(trace.description.environment.at("machine") == "x86_64");

    const ImportedItems events = trace.events(0);
    const auto first = [&](const char* name) { return *std::ranges::find(events, name, &ImportedItem::name); };
    CHECK(toNs(events[0].time) == 52'466'309'750);
    CHECK(events[0].fields.at("common_pid") == "760");
    CHECK(first("sched:sched_switch").fields.at("next_comm") == "swapper/0");
    CHECK(first("irq:irq_handler_entry").fields.at("name") == "virtio1-req.0");
    CHECK(first("raw_syscalls:sys_enter").fields.at("args") == "[4294967196,94084571518064,577,420,0,100]");

    const ImportedTrace older = importTrace(recordedTrace("ftrace-v6.dat"), 1);
    CHECK((older.allBytes() == trace.allBytes()));
}

TEST_CASE("each instance in a trace.dat is a channel") {
    // Recorded with `-e sched_switch -e sched_waking -B disk -e 'block_rq_*' -e irq`; the kernel's symbols are blanked.
    const ImportedTrace trace = importTrace(recordedTrace("ftrace-instances.dat"));
    std::map<std::string, std::size_t> eventsByChannel;
    for (std::size_t stream = 0; stream < trace.description.streams.size(); ++stream) {
        const std::string& channel = trace.description.channels.at(trace.description.streams[stream].channel);
        for (const ImportedItem& event : trace.events(stream))
            eventsByChannel[channel] += event.name.starts_with("sched:") == (channel == "main");
    }
    // As trace-cmd reports them.
    CHECK(eventsByChannel == std::map<std::string, std::size_t>{{"disk", 353}, {"main", 88}});
}

TEST_CASE("a trace.dat that is cut gives what it has, or one sentence") {
    const ScratchFolder scratch;
    const fs::path older = scratch.copyOf("ftrace-v6.dat");
    const ImportedTrace whole = importTrace(older);
    fs::resize_file(older, sizeOf(older) - 250'000);
    const ImportedTrace trace = importTrace(older);
    CHECK(trace.events(1) == whole.events(1));
    CHECK(trace.events(2).size() > whole.events(2).size() / 2);
    CHECK(isSubsequence(trace.events(2), whole.events(2)));
    CHECK(reports(trace, "is cut short for CPU 2: its events after 5"));
    CHECK(reports(trace, "is cut short for CPU 3"));

    const fs::path newer = scratch.copyOf("ftrace-v7.dat");
    fs::resize_file(newer, sizeOf(newer) - 20'000);
    CHECK(reports(importTrace(newer), "ftrace-v7.dat is cut short or damaged"));
}

TEST_CASE("recordings of one kernel that have the same size are not taken for copies") {
    const ScratchFolder scratch;
    const fs::path file = scratch.copyOf("ftrace-v6.dat");
    const auto traces = [&] { return groupTraces(findTraces({&scratch.path(), 1}), {}).size(); };
    fs::copy(file, scratch.path() / "second.dat");
    CHECK(traces() == 1);
    rewrite(file, [](std::string& bytes) { ++bytes[bytes.size() - pageBytes]; });
    CHECK(traces() == 2);
}

TEST_CASE("a copy that was cut short gives way to the whole file") {
    const ScratchFolder scratch;
    const fs::path whole = scratch.copyOf("ftrace-v6.dat");
    const fs::path cut = scratch.path() / "cut.dat";
    fs::copy(whole, cut);
    fs::resize_file(cut, sizeOf(whole) - 20'000);
    const ImportedTrace trace = importTrace(scratch.path());
    CHECK(trace.eventCount() == 14034);
    CHECK(trace.problems.empty());
}

TEST_CASE("a bad page of trace.dat costs that page alone") {
    const ScratchFolder scratch;
    const fs::path file = scratch.copyOf("ftrace-v6.dat");
    const ImportedItems whole = importTrace(file).events(0);
    const std::size_t offset = GENERATE(0, 500);
    rewrite(file, [&](std::string& bytes) {
        bytes.replace(firstPage(bytes) + 9 * pageBytes + offset, offset > 0 ? 300 : 8, offset > 0 ? 300 : 8, '\x44');
    });
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.events(0).size() > whole.size() - 200);
    CHECK(isSubsequence(trace.events(0), whole));
    CHECK(reports(trace, "is damaged for CPU 0: its events between"));
}

TEST_CASE("events that ftrace missed are marked") {
    const ScratchFolder scratch;
    const fs::path file = scratch.copyOf("ftrace-v6.dat");
    // The top bit of a page's length says that events were missed before it.
    rewrite(file, [](std::string& bytes) { bytes[firstPage(bytes) + 9 * pageBytes + 11] |= '\x80'; });
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.eventCount() == 14034);
    CHECK(std::ranges::count(trace.items(0), Marker::LossBegins, &ImportedItem::marker) == 1);
}

TEST_CASE("perf.data gives the samples that perf converts") {
    const ImportedTrace trace = importTrace(recordedTrace("perf.data"));
    REQUIRE(trace.problems.empty());
    CHECK(trace.eventCount() == 79158);
    CHECK(trace.description.format == "perf.data");
    CHECK(trace.description.streams[0].path == fs::canonical(recordedTrace("perf.data")));
}

TEST_CASE("perf.data that cannot be converted says why") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "perf.data";
    writeFile(file, readHead(recordedTrace("perf.data"), 50'000));
    CHECK(reports(importTrace(file), "perf.data cannot be read, because `perf data convert"));

    const std::string path = std::getenv("PATH");
    setenv("PATH", scratch.path().c_str(), 1);
    const ImportedTrace trace = importTrace(file);
    setenv("PATH", path.c_str(), 1);
    CHECK(reports(trace, "not installed"));
}
