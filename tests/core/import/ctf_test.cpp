#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <algorithm>
#include <array>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;
using namespace std::string_literals;

namespace {

/// A trace of one stream without packet headers, whose only event type has these fields.
ImportedTrace importHandmade(const std::string& fields, const std::string& stream) {
    const ScratchFolder folder;
    writeFile(folder.path() / "metadata", "/* CTF 1.8 */ typealias integer { size = 8; } := u8;"
                                          "trace { major = 1; minor = 8; byte_order = le; };"
                                          "event { name = \"sample\"; fields := struct {" +
                                              fields + "}; };");
    writeFile(folder.path() / "stream", stream);
    return importTrace(folder.path());
}

} // namespace

TEST_CASE("recordings give as many events and losses as babeltrace2 counts") {
    const auto [name, events, lost] =
        GENERATE(table<std::string, std::uint64_t, std::uint64_t>({{"known", 25042, 0},
                                                                   {"lost-events", 12317, 14831},
                                                                   {"snapshot", 14078, 0},
                                                                   {"rotated", 21807, 0},
                                                                   {"perf-ctf", 79158, 0}}));
    CAPTURE(name);
    const ImportedTrace trace = importTrace(recordedTrace(name));
    CHECK(trace.eventCount() == events);
    CHECK(trace.lostEventCount() == lost);
    CHECK(trace.problems.empty());
    CHECK(trace.progress == 1);
}

TEST_CASE("one decoder and many give the same blocks") {
    const std::string name = GENERATE("known", "rotated", "perf-ctf");
    CHECK((importTrace(recordedTrace(name), 1).allBytes() == importTrace(recordedTrace(name), 8).allBytes()));
}

TEST_CASE("a trace is described with its channels, CPUs, sizes and times") {
    const ImportedTrace trace = importTrace(recordedTrace("rotated"));
    const TraceDescription& description = trace.description;
    CHECK(description.format == "CTF 1.8");
    CHECK(description.channels == std::vector<std::string>{"chan", "calls"});
    CHECK(description.environment.at("tracer_name") == "lttng-modules");
    CHECK(description.clockIdentity.size() == 36);
    CHECK(description.clockIsWallTime);
    CHECK(description.reportsLosses);
    REQUIRE(description.streams.size() == 8);
    CHECK(description.streams[trace.stream("calls_3")].bytes == 151552 + 122880 + 122880);
    for (std::size_t index = 0; index < 8; ++index) {
        const ImportedItems items = trace.items(index);
        CHECK(description.streams[index].cpu == index % 4);
        CHECK(items.front().marker == Marker::StreamBegins);
        CHECK(items.back().marker == Marker::StreamEnds);
        CHECK((description.streams[index].expectedRange == TimeRange{items.front().time, items.back().time}));
    }
}

TEST_CASE("chunks are joined, also when they are given one by one") {
    std::vector<fs::path> chunks;
    for (const fs::path& chunk : fs::directory_iterator(recordedTrace("rotated") / "archives"))
        chunks.push_back(chunk);
    const std::vector<ImportedTrace> traces = importAll(chunks);
    REQUIRE(traces.size() == 1);
    CHECK(traces[0].eventCount() == 21807);
}

TEST_CASE("kernel and user-space traces stay apart and share their clock") {
    const std::vector<ImportedTrace> traces = importAll({recordedTrace("kernel-and-app")});
    REQUIRE(traces.size() == 2);
    CHECK(traces[0].eventCount() + traces[1].eventCount() == 33297);
    CHECK(traces[0].description.clockIdentity == traces[1].description.clockIdentity);
    for (const EventType& type : traces[1].description.types)
        CHECK(std::ranges::is_sorted(type.fields, {}, &FieldType::scope));
}

TEST_CASE("wherever switches do not follow one another, a loss is marked between them") {
    const ImportedTrace trace = importTrace(recordedTrace("lost-events"));
    int breaks = 0;
    for (std::size_t stream = 0; stream < trace.blocks.size(); ++stream) {
        std::string running;
        bool lost = false;
        for (const ImportedItem& item : trace.items(stream)) {
            lost |= item.marker == Marker::LossBegins;
            if (item.name != "sched_switch")
                continue;
            if (!running.empty() && running != item.fields.at("prev_tid")) {
                ++breaks;
                CHECK(lost);
            }
            running = item.fields.at("next_tid");
            lost = false;
        }
    }
    CHECK(breaks > 10);
}

TEST_CASE("nested fields become JSON, and a stream needs no clock") {
    const ImportedTrace trace =
        importHandmade("enum : u8 { number, word } tag; variant <tag> { u8 number; string word; } choice; u8 count; "
                       "struct { integer { size = 8; signed = true; } x; string name; } points[count];"
                       "floating_point { exp_dig = 8; mant_dig = 24; align = 8; } ratio;",
                       "\0\x07\0\0\0\xc0\x3f"s + "\x01hi\0\x01\xff\"q\0\0\0\0\x40"s);
    REQUIRE(trace.problems.empty());
    const ImportedItems events = trace.items(0);
    REQUIRE(events.size() == 2);
    using Fields = std::map<std::string, std::string>;
    CHECK(events[0].fields ==
          Fields{{"tag", "0"}, {"choice", "7"}, {"count", "0"}, {"points", "[]"}, {"ratio", "1.500000"}});
    CHECK(events[1].fields.at("choice") == R"("hi")");
    CHECK(events[1].fields.at("points") == R"([{"x":-1,"name":"\"q"}])");
    CHECK(trace.description.types[0].fields[0].labels.at(1).name == "word");
}

TEST_CASE("an empty string does not repeat an earlier event's text") {
    std::string stream;
    for (int count = 0; count < 100; ++count)
        stream += "word\0"s;
    const ImportedItems events = importHandmade("string text;", stream + std::string(100, '\0')).events(0);
    REQUIRE(events.size() == 200);
    CHECK(std::ranges::count(events, events[0]) == 100);
}

TEST_CASE("a packet too large to hold back keeps each event once when it is cut") {
    constexpr std::size_t events = 1'100'000;
    const ImportedTrace trace = importHandmade("u8 a; u8 b;", std::string(2 * events + 1, 'x'));
    CHECK(trace.eventCount() == events);
    CHECK(trace.problems.size() == 1);
}

TEST_CASE("a long damaged stream is read on across the copies that are made of it") {
    constexpr std::size_t packetBytes = 5'000'000;
    const ScratchFolder folder;
    writeFile(folder.path() / "metadata",
              "/* CTF 1.8 */ typealias integer { size = 32; } := u32;"
              "trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };"
              "stream { packet.context := struct { u32 content_size; u32 packet_size; }; };"
              "event { name = \"sample\"; fields := struct { u32 number; }; };");
    std::string stream;
    ImportedItems expected;
    for (std::uint32_t number = 0; number < 16; ++number) {
        const std::array<std::uint32_t, 4> words{0xC1FC1FC1, 128, 8 * packetBytes, number};
        stream.append(reinterpret_cast<const char*>(words.data()), sizeof words)
            .append(packetBytes - sizeof words, ' ');
        expected.push_back({.name = "sample", .fields = {{"number", std::to_string(number)}}});
    }
    writeFile(folder.path() / "stream", stream + "\xc1\x1f\xfc\xc1");
    const ImportedTrace trace = importTrace(folder.path());
    CHECK(trace.events(0) == expected);
    CHECK(trace.problems.size() == 1);
}

TEST_CASE("nesting past the limit is refused") {
    std::string fields = "u8 leaf;";
    for (int depth = 0; depth < 70; ++depth)
        fields = "struct {" + fields.append("} inner;");
    const ImportedTrace trace = importHandmade(fields, "x");
    CHECK(trace.eventCount() == 0);
    CHECK(reports(trace, "limit of 64"));
}

TEST_CASE("CTF 2 is read, or refused with the way to record CTF 1.8") {
    const ScratchFolder folder;
    writeFile(folder.path() / "metadata",
              "\x1e"
              R"({"type":"preamble","version":2})"
              "\x1e"
              R"({"type":"data-stream-class"})"
              "\x1e"
              R"({"type":"event-record-class","name":"sample","payload-field-class":{"type":"structure",)"
              R"("member-classes":[{"name":"data","field-class":{"type":"static-length-blob","length":2}}]}})");
    writeFile(folder.path() / "stream", "\x01\x02\x03\x04");
    const ImportedTrace trace = importTrace(folder.path());
#ifdef WEFT_READS_CTF2
    REQUIRE(trace.problems.empty());
    CHECK(trace.events(0).at(1).fields.at("data") == "[3,4]");
#else
    CHECK(reports(trace, "--trace-format=ctf-1.8"));
#endif
}
