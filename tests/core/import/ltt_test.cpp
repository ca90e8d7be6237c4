#include "core/decoder/ltt/marker_format.hpp"
#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

struct Tracer {
    int minor = 6;
    bool bigEndian = false;
    std::size_t longBytes = 4;
    std::size_t alignment = 0;
};

constexpr std::uint64_t start = 5ULL << 27;
constexpr std::size_t subBufferBytes = 512;

/// Writes a sub-buffer as a tracer with a clock of 2 GHz would.
class SubBuffer {
public:
    SubBuffer(const Tracer& tracer, std::uint64_t begin) : tracer_(tracer), begin_(begin), last_(begin) {}

    SubBuffer& event(std::uint64_t id, std::uint64_t cycles, std::size_t largestField) {
        const bool needsClock = tracer_.longBytes == 4 && cycles >> 27 != last_ >> 27;
        number((needsClock ? 29 : id < 29 ? id : 31) << 27 | cycles % (1 << 27), 4);
        if (needsClock)
            number(id, 2).number(0, 2).number(cycles, 8);
        else if (id >= 29)
            number(id, 2);
        last_ = cycles;
        return align(largestField);
    }

    SubBuffer& number(std::uint64_t value, std::size_t size) {
        align(size);
        bytes_.resize(bytes_.size() + size);
        put(bytes_.size() - size, value, size);
        return *this;
    }

    SubBuffer& text(const std::string& value) {
        bytes_ += value + '\0';
        return *this;
    }

    std::string finish(std::uint32_t lost = 0) {
        const std::size_t used = bytes_.size();
        put(0, begin_, 8);
        put(8, last_ + 100, 8);
        put(16, 0x00D6B7ED, 4);
        put(20, 2, 1);
        put(21, tracer_.minor, 1);
        put(22, tracer_.longBytes, 1);
        put(23, tracer_.alignment, 1);
        put(40, 2'000'000'000, 8);
        put(48, 1, 4);
        put(52, tracer_.minor < 5 ? subBufferBytes - used : used, 4);
        put(56, subBufferBytes, 4);
        put(60, lost, 4);
        bytes_.resize(subBufferBytes);
        return bytes_;
    }

private:
    SubBuffer& align(std::size_t size) {
        while (tracer_.alignment > 0 && bytes_.size() % std::min(size, tracer_.alignment) != 0)
            bytes_ += '\0';
        return *this;
    }

    void put(std::size_t offset, std::uint64_t value, std::size_t size) {
        for (std::size_t index = 0; index < size; ++index)
            bytes_[offset + (tracer_.bigEndian ? size - 1 - index : index)] = static_cast<char>(value >> 8 * index);
    }

    Tracer tracer_;
    std::uint64_t begin_;
    std::uint64_t last_;
    std::string bytes_ = std::string(68, '\0');
};

/// Four metadata records, and three sub-buffers with a switch and an exec each, between which the low clock bits wrap.
void writeTrace(const fs::path& folder, const Tracer& tracer) {
    SubBuffer metadata(tracer, start);
    const auto declare = [&](const std::string& name, int id, const std::string& format) {
        metadata.event(1, start + 2, 1).text("kernel").text(name).text(format);
        metadata.event(0, start + 2, 2).text("kernel").text(name).number(id, 2).number(4, 1);
        metadata.number(tracer.longBytes, 1)
            .number(tracer.longBytes, 1)
            .number(tracer.longBytes, 1)
            .number(tracer.alignment, 1);
    };
    declare("sched_schedule", 3, "prev_state #2d%ld next_pid %d ip 0x%lX");
    declare("exec", 40, "filename %s");
    writeFile(folder / "metadata_0", SubBuffer(tracer, start).finish());
    writeFile(folder / "metadata_1", metadata.finish());

    std::string kernel;
    for (std::uint32_t round = 1; round <= 3; ++round) {
        const std::uint64_t wrap = start + (std::uint64_t{round} << 27);
        SubBuffer events(tracer, wrap - 50);
        events.event(3, wrap - 10, tracer.longBytes).number(-2, 2).number(round, 4).number(0xC0DE, tracer.longBytes);
        kernel += events.event(40, wrap + 10, 1).text("/bin/sh").finish(5 * (round - 1));
    }
    writeFile(folder / "flight-kernel_1", kernel);
}

} // namespace

TEST_CASE("LTTng 0.x traces read alike in every format, byte order, word size and alignment") {
    const Tracer tracer{GENERATE(3, 6), GENERATE(false, true), GENERATE(4U, 8U), GENERATE(0U, 4U)};
    CAPTURE(tracer.minor, tracer.bigEndian, tracer.longBytes, tracer.alignment);
    const ScratchFolder folder;
    writeTrace(folder.path(), tracer);
    const ImportedTrace trace = importTrace(folder.path() / "metadata_0");
    CHECK(trace.problems.empty());
    CHECK(trace.description.environment.at("tracer_name") == "ltt");
    CHECK(trace.lostEventCount() == 10);
    CHECK(trace.events(trace.stream("metadata_1")).at(1).fields.at("event_id") == "3");

    const ImportedItems events = trace.events(trace.stream("flight-kernel_1"));
    REQUIRE(events.size() == 6);
    const auto wrap = timestampFromNs((start + (1 << 27)) / 2);
    CHECK(events[0] == ImportedItem{wrap - Duration(5),
                                    {},
                                    0,
                                    "kernel.sched_schedule",
                                    {{"prev_state", "-2"}, {"next_pid", "1"}, {"ip", "49374"}},
                                    1});
    CHECK(events[1] == ImportedItem{wrap + Duration(5), {}, 0, "kernel.exec", {{"filename", "/bin/sh"}}, 1});
}

TEST_CASE("a copy of an LTTng 0.x trace is read once, also with a note in it or as links") {
    const ScratchFolder folder;
    const fs::path original = folder.path() / "original";
    const fs::path copy = folder.path() / "copy";
    fs::create_directory(original);
    writeTrace(original, {});
    fs::create_directory(copy);
    for (const fs::directory_entry& file : fs::directory_iterator(original))
        fs::create_symlink(file, copy / file.path().filename());
    writeFile(copy / "README", "the slow run");
    CHECK(importTrace(copy).eventCount() == 10);
    CHECK(importAll({folder.path()}).size() == 1);
}

TEST_CASE("a damaged LTTng 0.x file gives its intact events") {
    const ScratchFolder folder;
    writeTrace(folder.path(), {});
    const fs::path file = folder.path() / "flight-kernel_1";
    const ImportedItems whole = importTrace(file).events(2);
    std::size_t expected = 4;
    SECTION("cut after a sub-buffer's first event") {
        fs::resize_file(file, 2 * subBufferBytes + 68 + 20);
        expected = 5;
    }
    SECTION("an undefined id") {
        rewrite(file, [](std::string& bytes) { bytes[subBufferBytes + 68 + 3] = 0x50; });
    }
    SECTION("a broken header") {
        rewrite(file, [](std::string& bytes) { bytes[subBufferBytes + 17] = 0; });
    }
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.events(2).size() == expected);
    CHECK(isSubsequence(trace.events(2), whole));
    CHECK(reports(trace, "flight-kernel_1 is"));
}

TEST_CASE("LTTng 0.x's drops lie between sub-buffers that had room left") {
    const ScratchFolder folder;
    writeTrace(folder.path(), {});
    const ImportedItems items = importTrace(folder.path()).items(2);
    REQUIRE(items.size() == 12);
    CHECK(items[3].lostEvents == 5);
    CHECK(items[3].time == items[2].time + Duration(51));
    CHECK(items[4].marker == Marker::LossEnds);
    CHECK(items[4].time == items[5].time - Duration(20));
}

TEST_CASE("an empty LTTng 0.x file is a stream without events") {
    const ScratchFolder folder;
    writeTrace(folder.path(), {});
    writeFile(folder.path() / "kernel_0", "");
    writeFile(folder.path() / "kernel_1", "");
    const ImportedTrace trace = importTrace(folder.path());
    CHECK(trace.description.streams.size() == 4);
    CHECK(trace.blocks[trace.stream("kernel_0")].empty());
    CHECK(trace.problems.empty());
}

TEST_CASE("LTTng 0.x traces that cannot be read say why") {
    const ScratchFolder folder;
    SECTION("format 2.2") {
        fs::create_directory(folder.path() / "control");
        for (const char* name : {"cpu_0", "control/metadata_0"})
            writeFile(folder.path() / name, SubBuffer({2}, start).finish());
        CHECK(reports(importTrace(folder.path()), "format 2.2"));
    }
    SECTION("format 1.0") {
        fs::create_directory(folder.path() / "control");
        writeFile(folder.path() / "control/facilities_0",
                  std::string(80, '\0').replace(40, 3, "\xed\xb7\xd6").replace(57, 1, "\1"));
        CHECK(reports(importTrace(folder.path()), "format 1.0"));
    }
    SECTION("no metadata") {
        writeFile(folder.path() / "kernel_0", SubBuffer({}, start).finish());
        CHECK(reports(importTrace(folder.path()), "metadata_0 is missing"));
    }
}

TEST_CASE("marker formats give names and stored types") {
    const auto fields =
        ltt::parseMarkerFormat("rw(A, B) %lX port #n2u%hu 100%% irqstate #1%d %s %p %lld", {4, 8, 8, 8});
    std::string text;
    for (const ltt::MarkerField& field : fields)
        text += field.name + (field.isSigned ? ":s" : ":u") + std::to_string(field.bytes) +
                (field.networkOrder ? "n " : " ");
    CHECK(text == "rw:u8 port:u2n field 3:u0 field 4:u8 field 5:s8 ");
    CHECK(ltt::parseMarkerFormat(" ", {}).empty());
}
