#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <algorithm>
#include <random>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

/// A copy of a recording, with one stream to do damage to. Its packets are 4 kB or 32 kB.
struct Victim {
    explicit Victim(const std::string& name, std::string fileName)
        : root(scratch.copyOf(name)), whole(importTrace(root)), streamName(std::move(fileName)),
          file(whole.description.streams[whole.stream(streamName)].path), folder(file.parent_path()) {}

    ImportedItems original() const { return whole.events(whole.stream(streamName)); }

    /// Checks what holds for any damage, and returns the stream's items.
    ImportedItems salvage() {
        damaged = importTrace(root);
        REQUIRE(damaged.blocks.size() == whole.blocks.size());
        const std::size_t stream = whole.stream(streamName);
        for (std::size_t other = 0; other < whole.blocks.size(); ++other)
            if (other != stream)
                CHECK(damaged.blocks[other].back().bytes == whole.blocks[other].back().bytes);
        kept = damaged.events(stream);
        CHECK(whole.eventCount() - damaged.eventCount() == original().size() - kept.size());
        CHECK(isSubsequence(kept, original()));
        return damaged.items(stream);
    }

    std::vector<std::size_t> packetStarts() const {
        const std::string bytes = readBytes(file);
        std::vector<std::size_t> starts;
        for (std::size_t at = 0; at != std::string::npos; at = bytes.find(bytes.substr(0, 20), at + 1))
            starts.push_back(at);
        return starts;
    }

    ScratchFolder scratch;
    fs::path root;
    ImportedTrace whole;
    std::string streamName;
    fs::path file;
    fs::path folder;
    ImportedTrace damaged;
    ImportedItems kept;
};

} // namespace

TEST_CASE("what people leave in a trace folder changes nothing") {
    const Victim victim("known", "chan_0");
    const fs::path& folder = victim.folder;
    writeFile(folder / "README.txt", "second run, slower\n");
    writeFile(folder / "chan_99", "");
    fs::copy(folder / "chan_0", folder / "chan_0.bak");
    writeFile(folder / "chan_1.part", readHead(folder / "chan_1", 5000));
    fs::copy(folder / "index/chan_0.idx", folder / "index/chan_1.idx", fs::copy_options::overwrite_existing);
    fs::remove(folder / "index/chan_2.idx");
    fs::create_directory_symlink(victim.root, folder / "up");
    fs::create_symlink("nowhere", folder / "dangling");

    const ImportedTrace trace = importTrace(folder);
    CHECK(trace.problems.empty());
    CHECK((trace.allBytes() == victim.whole.allBytes()));
}

TEST_CASE("two copies of a trace give each event once") {
    const std::string name = GENERATE("known", "perf-ctf");
    const ScratchFolder scratch;
    fs::copy(scratch.copyOf(name), scratch.path() / "again", fs::copy_options::recursive);
    CHECK((importTrace(scratch.path()).allBytes() == importTrace(recordedTrace(name)).allBytes()));
}

TEST_CASE("snapshots that overlap give each event once") {
    Victim victim("lost-events", "chan_0");
    const std::vector<std::size_t> starts = victim.packetStarts();
    fs::copy(victim.folder, victim.root / "later", fs::copy_options::recursive);
    rewrite(victim.root / "later/chan_0", [&](std::string& bytes) { bytes.erase(0, starts.at(3)); });
    fs::resize_file(victim.file, starts.at(8));
    victim.salvage();
    CHECK(victim.kept.size() == victim.original().size());
    CHECK(victim.damaged.problems.empty());
}

TEST_CASE("a copy of a stream without an id gives no event twice, even if it differs") {
    const ScratchFolder scratch;
    const fs::path folder = scratch.copyOf("perf-ctf");
    writeFile(folder / "perf_stream_1.old", readBytes(folder / "perf_stream_1"));
    rewrite(folder / "perf_stream_1.old", [](std::string& bytes) { bytes.back() = 'x'; });
    const ImportedTrace trace = importTrace(folder);
    CHECK(trace.eventCount() == 79158);
    CHECK(trace.problems.empty());
}

TEST_CASE("a stream that is cut keeps its events up to the cut") {
    Victim victim("lost-events", "chan_0");
    const std::size_t packet = victim.packetStarts().at(10);
    fs::resize_file(victim.file, packet);
    victim.salvage();
    const std::size_t inWholePackets = victim.kept.size();

    const bool zerosFollow = GENERATE(false, true);
    fs::copy(recordedTrace("lost-events") / "kernel/chan_0", victim.file, fs::copy_options::overwrite_existing);
    fs::resize_file(victim.file, packet + 2000);
    if (zerosFollow)
        fs::resize_file(victim.file, packet + 40960);
    const ImportedItems items = victim.salvage();
    CHECK(victim.kept.size() > inWholePackets + 20);
    CHECK(items.back().marker == Marker::LossBegins);
    CHECK(reports(victim.damaged, "chan_0 is cut short: its events after 17989"));
}

TEST_CASE("a bad packet costs that packet alone") {
    const auto [packet, offset, filler] = GENERATE(table<std::size_t, std::size_t, char>(
        {{5, 1000, '\xfe'}, {5, 1000, '\0'}, {5, 0, '\xfe'}, {5, 30, '\xfe'}, {0, 0, '\0'}, {0, 1000, '\xfe'}}));
    CAPTURE(packet, offset, static_cast<int>(filler));
    Victim victim("lost-events", "chan_0");
    const std::size_t start = victim.packetStarts().at(packet) + offset;
    rewrite(victim.file, [start, with = filler](std::string& bytes) { bytes.replace(start, 300, 300, with); });

    const ImportedItems items = victim.salvage();
    CHECK(victim.kept.size() < victim.original().size());
    CHECK(victim.kept.size() > victim.original().size() - 300);
    CHECK(items.back().marker == Marker::StreamEnds);
    CHECK(victim.damaged.problems.size() == 1);
    CHECK(reports(victim.damaged,
                  packet == 0 ? "chan_0 is damaged: its events before" : "chan_0 is damaged: its events between"));
}

TEST_CASE("random damage invents no event") {
    std::mt19937 random(GENERATE(1, 2, 3, 4));
    Victim victim("snapshot", "chan_2");
    rewrite(victim.file, [&](std::string& bytes) {
        std::generate_n(bytes.begin() + static_cast<long>(random() % (bytes.size() / 2)), 2000, std::ref(random));
    });
    victim.salvage();
    CHECK(reports(victim.damaged, "chan_2"));
}

TEST_CASE("a chunk that is cut does not cost the chunks after it") {
    Victim victim("rotated", "calls_3");
    fs::resize_file(victim.file, sizeOf(victim.file) - 10'000);
    victim.salvage();
    CHECK(victim.kept.size() > victim.original().size() * 9 / 10);
    CHECK(victim.kept.back() == victim.original().back());
    CHECK(reports(victim.damaged, victim.file.native() + " is cut short: its events between"));
}

TEST_CASE("a trace whose streams are all cut is still described") {
    const Victim victim("known", "chan_0");
    for (const StreamDescription& stream : victim.whole.description.streams)
        fs::resize_file(stream.path, 3000);
    const ImportedTrace trace = importTrace(victim.root);
    CHECK(trace.description.environment == victim.whole.description.environment);
    CHECK(trace.problems.size() == 4);
    CHECK(trace.eventCount() > 100);
}

TEST_CASE("a stream of nothing but garbage is named") {
    const Victim victim("known", "chan_0");
    writeFile(victim.file, std::string(9000, 'x'));
    const ImportedTrace trace = importTrace(victim.root);
    CHECK(trace.eventCount() == victim.whole.eventCount() - victim.original().size());
    CHECK(reports(trace, "chan_0"));
}

TEST_CASE("metadata as editors save it reads the same") {
    const Victim victim("known", "chan_0");
    const std::string text = readCtfMetadata(victim.folder).text;
    const std::string start = GENERATE("", "\xef\xbb\xbf/* CTF 1.8 */\r\n");
    writeFile(victim.folder / "metadata", start + text.substr(text.find("*/") + 2));
    CHECK((importTrace(victim.root).allBytes() == victim.whole.allBytes()));
}

TEST_CASE("broken metadata gets one sentence that names it") {
    const ScratchFolder scratch;
    const fs::path metadata = scratch.copyOf("known") / "kernel/metadata";
    SECTION("missing") {
        fs::remove(metadata);
    }
    SECTION("empty") {
        fs::resize_file(metadata, 0);
    }
    SECTION("cut inside a packet") {
        fs::resize_file(metadata, 3000);
    }
    SECTION("cut text") {
        writeFile(metadata, readCtfMetadata(metadata.parent_path()).text.substr(0, 1000));
    }
    SECTION("something else") {
        writeFile(metadata, "Dear reader,\n");
    }
    const ImportedTrace trace = importTrace(scratch.path());
    CHECK(trace.description.streams.empty());
    REQUIRE(trace.problems.size() == 1);
    CHECK(trace.problems[0].starts_with(metadata.native()));
    CHECK(trace.problems[0].find("addr=") == std::string::npos);
}
