#include "core/decoder/drops.hpp"
#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <algorithm>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

/// Those of `lost-events`.
constexpr std::size_t packetBytes = 4096;

std::vector<TimeRange> lossesOf(const ImportedItems& items) {
    std::vector<TimeRange> losses;
    for (const ImportedItem& item : items)
        if (item.marker == Marker::LossBegins)
            losses.push_back({item.time, Timestamp::max()});
        else if (item.marker == Marker::LossEnds)
            losses.back().end = item.time;
    return losses;
}

bool isLost(const ImportedItems& items, Timestamp time) {
    return std::ranges::any_of(lossesOf(items), [&](TimeRange loss) { return loss.begin <= time && time < loss.end; });
}

/// The losses of a packet from 100 to 150 with four events of 20 bytes, in a stream whose largest event has 50.
std::string dropsIn(std::uint64_t room, std::optional<int> endBefore) {
    struct Output : StreamOutput {
        void addBlock(const EncodedBlock& block) override { trace.addBlock(0, block); }
        void addProblem(const std::string&) override {}
        ImportedTrace trace;
    } output;
    output.trace.describe({.path = "drops", .types = {{"tick"}}, .streams = {{"only"}}});
    BlockBuilder builder(output.trace.description.types);
    StreamWriter writer(builder, output, 0);
    Drops drops(7, Drops::Sizes{room, 50}, endBefore ? std::optional(timestampFromNs(*endBefore)) : std::nullopt,
                timestampFromNs(100), writer);
    for (int event = 0; event < 4; ++event) {
        drops.beforeEvent(timestampFromNs(100 + 10 * event), 80 - 20 * event, writer);
        writer.addEvent(timestampFromNs(100 + 10 * event), 0);
    }
    drops.endPacket(timestampFromNs(150), writer);
    writer.finish();
    CHECK(output.trace.lostEventCount() == 7);
    std::string text;
    for (const TimeRange loss : lossesOf(output.trace.items(0)))
        text += std::to_string(toNs(loss.begin)) + '-' + std::to_string(toNs(loss.end)) + ' ';
    return text;
}

} // namespace

TEST_CASE("drops are marked wherever a packet's sizes and times allow them") {
    CHECK(dropsIn(2, 100) == "111-120 121-130 131-150 ");
    CHECK(dropsIn(40, 100) == "131-150 ");
    CHECK(dropsIn(40, 60) == "61-100 131-150 ");
    CHECK(dropsIn(3000, 60) == "61-100 ");
    CHECK(dropsIn(3000, 100) == "100-150 ");
    CHECK(dropsIn(3000, {}) == "100-100 ");
}

TEST_CASE("LTTng's drops are marked between packets, and before a packet's last event") {
    const ImportedTrace trace = importTrace(recordedTrace("lost-events"));
    CHECK(isLost(trace.items(3), timestampFromNs(1'798'909'366'285'297'879)));

    // Without a loss, a system call's exit is followed by no other exit on its CPU before an entry or a switch.
    int breaks = 0;
    for (std::size_t stream = 0; stream < trace.blocks.size(); ++stream) {
        bool isOutside = false;
        bool lost = false;
        for (const ImportedItem& item : trace.items(stream)) {
            lost |= item.marker == Marker::LossBegins;
            const bool exits = item.name.starts_with("syscall_exit");
            if (exits && isOutside) {
                ++breaks;
                CHECK(lost);
            }
            if (exits || item.name.starts_with("syscall_entry") || item.name == "sched_switch") {
                isOutside = exits;
                lost = false;
            }
        }
        // They lie at the ends of packets of some 170 events.
        CHECK(lossesOf(trace.items(stream)).size() < trace.events(stream).size() / 20);
    }
    CHECK(breaks > 3);
}

TEST_CASE("a damaged stream of several files keeps the losses at its seams") {
    const ScratchFolder scratch;
    const fs::path folder = scratch.copyOf("lost-events") / "kernel";
    const ImportedTrace whole = importTrace(folder);
    const std::string bytes = readBytes(folder / "chan_3");
    fs::remove(folder / "chan_3");
    // Packet 8 counts drops from before it, 12 and the cut 17 count none.
    writeFile(folder / "chan_3_0", bytes.substr(0, 8 * packetBytes));
    writeFile(folder / "chan_3_1", bytes.substr(8 * packetBytes, 4 * packetBytes));
    writeFile(folder / "chan_3_3", bytes.substr(13 * packetBytes, 4 * packetBytes + 300));
    const ImportedTrace trace = importTrace(folder);
    CHECK(trace.lostEventCount() == whole.lostEventCount());
    const ImportedItems kept = trace.events(3);
    const ImportedItems items = trace.items(3);
    const ImportedItems all = whole.events(3);
    const auto missing = std::ranges::mismatch(all, kept).in1;
    CHECK(isLost(items, missing[50].time));
    for (const TimeRange loss : lossesOf(whole.items(3)))
        CHECK(isLost(items, loss.end - Duration(1)));
}

TEST_CASE("a stream file without a packet is a stream without events") {
    const ScratchFolder scratch;
    const fs::path folder = scratch.copyOf("known") / "kernel";
    const auto [name, bytes] =
        GENERATE(table<std::string, std::string>({{"chan_2", ""}, {"chan_2_0", ""}, {"chan_2", "no packet"}}));
    fs::remove(folder / "chan_2");
    writeFile(folder / name, bytes);
    writeFile(folder / "chan_1_1", "");
    writeFile(folder / "notes_7", "");
    const ImportedTrace trace = importTrace(folder);
    REQUIRE(trace.description.streams.size() == 4);
    CHECK(trace.stream(name) == 2);
    CHECK(trace.description.streams[2].cpu == 2);
    CHECK(trace.blocks[2].empty());
    CHECK(trace.problems.empty() == bytes.empty());
}

TEST_CASE("a channel whose files are all empty keeps its name and its streams") {
    const ScratchFolder scratch;
    const fs::path root = scratch.copyOf("rotated");
    for (const fs::path& file : fs::recursive_directory_iterator(root))
        if (file.filename().native().starts_with("calls_"))
            fs::resize_file(file, 0);
    const ImportedTrace trace = importTrace(root);
    CHECK(trace.description.channels == std::vector<std::string>{"chan", "calls"});
    REQUIRE(trace.description.streams.size() == 8);
    CHECK(trace.description.streams[7].channel == 1);
    CHECK(trace.description.streams[7].cpu == 3);
    CHECK(trace.problems.empty());
}

TEST_CASE("a stream whose last packet never got its end ends with its last event") {
    const ScratchFolder scratch;
    const fs::path file = scratch.copyOf("lost-events") / "kernel/chan_1";
    constexpr std::size_t endOffset = 40;
    rewrite(file, [](std::string& bytes) { bytes.replace(bytes.size() - packetBytes + endOffset, 8, 8, '\0'); });
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.items(1).back().marker == Marker::StreamEnds);
    CHECK(trace.items(1).back().time == trace.events(1).back().time);
}

TEST_CASE("a stream without packets keeps its events before a fault") {
    const auto [time, type] =
        GENERATE(table<std::uint64_t, char>({{0, 1}, {12'345, 1}, {900'000'000'001, 1}, {6'000'000'001, 9}}));
    CAPTURE(time);
    const ScratchFolder folder;
    writeFile(folder.path() / "metadata",
              "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };"
              "stream { event.header := struct { integer { size = 64; } timestamp; integer { size = 8; } id; }; };"
              "event { name = tick; id = 1; fields := struct { integer { size = 8; } number; }; };");
    std::string stream;
    for (char number = 1; number <= 100; ++number) {
        const std::uint64_t stamp = number == 60 ? time : number * 100'000'000ULL;
        stream.append(reinterpret_cast<const char*>(&stamp), sizeof stamp) += {number == 60 ? type : '\1', number};
    }
    writeFile(folder.path() / "stream", stream);
    const ImportedTrace trace = importTrace(folder.path());
    CHECK(trace.eventCount() == 59);
    CHECK(trace.items(0).back().marker == Marker::LossBegins);
    CHECK(reports(trace, "its events after 5.900000000 are missing"));
}
