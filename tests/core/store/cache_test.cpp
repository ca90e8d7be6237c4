#include "core/store/cache.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <algorithm>
#include <fstream>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

std::vector<std::string> namesAndTimes(OpenedTrace&& trace) {
    std::vector<std::string> lines;
    for (const EventRecord& event : trace.events())
        lines.push_back(event.name + std::to_string(toNs(event.time)) + event.comm);
    // These read the checkpoints.
    const TimeRange range = trace.status().read.value();
    for (Timestamp time = range.begin; time < range.end; time += range.length() / 8)
        lines.push_back(std::to_string(trace.snapshot(toNs(time)).threads.size()));
    return lines;
}

std::vector<fs::path> pathsIn(const Cache& cache) {
    std::vector<fs::path> paths;
    for (const Cache::Entry& entry : cache.entries())
        paths.push_back(entry.path);
    std::ranges::sort(paths);
    return paths;
}

void store(const Cache& cache, const std::string& key, std::size_t bytes) {
    const Cache::Draft draft = cache.create();
    REQUIRE(ftruncate(draft.file.get(), static_cast<off_t>(bytes)) == 0);
    cache.publish(draft.file, draft.path, key);
}

} // namespace

TEST_CASE("a second open reuses the index, and a further trace adds to it") {
    const ScratchFolder scratch;
    const Cache cache(scratch.path() / "cache");
    OpenOptions options{.paths = {recordedTrace("inversion")}, .cacheFolder = cache.folder()};
    const auto first = namesAndTimes(OpenedTrace(options));
    const std::vector<fs::path> files = pathsIn(cache);
    REQUIRE(files.size() == 2);
    CHECK(fs::status(cache.folder()).permissions() == fs::perms::owner_all);
    CHECK(fs::status(files[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

    BlockingTrace(options, [](const TraceStatus& status) {
        CHECK((status.phase == Phase::Complete || status.events == 0));
    }).waitUntilRead();
    CHECK(namesAndTimes(OpenedTrace(options)) == first);

    options.paths.push_back(recordedTrace("tid-reuse"));
    CHECK(OpenedTrace(options).status().events == 6420 + 10'484);
    CHECK(pathsIn(cache).size() == 4);
}

TEST_CASE("a trace that has changed is read again") {
    ScriptedTrace script;
    script.at(1).switchTo(5, 6);
    CHECK(OpenedTrace(script).status().events == 1);
    script.at(2).switchTo(6, 5);
    CHECK(OpenedTrace(script).status().events == 2);
}

TEST_CASE("a damaged index is rebuilt, also in the middle of a request") {
    const ScratchFolder scratch;
    const OpenOptions options{
        .paths = {recordedTrace("known")}, .checkpointInterval = 1000, .cacheFolder = scratch.path()};
    const auto sound = namesAndTimes(OpenedTrace(options));
    const std::vector<fs::path> files = pathsIn(Cache(scratch.path()));
    const fs::path& file = files.at(GENERATE(0, 1));
    const std::uintmax_t size = fs::file_size(file);

    SECTION("cut short") {
        fs::resize_file(file, size / 2);
    }
    SECTION("emptied") {
        fs::resize_file(file, 0);
    }
    SECTION("overwritten in the middle") {
        std::fstream(file).seekp(static_cast<std::streamoff>(size / 4)) << std::string(size / 2, 'x');
    }
    // Only a first pass asks.
    std::atomic<bool> wasRebuilt = false;
    OpenOptions watched = options;
    watched.mayRead = [&](std::uint64_t) { return wasRebuilt = true; };
    const bool same = namesAndTimes(OpenedTrace(watched)) == sound;
    CHECK(same);
    CHECK(wasRebuilt);
}

TEST_CASE("an index that is cut while it is open is rebuilt") {
    const ScratchFolder scratch;
    const OpenOptions options{.paths = {recordedTrace("known")}, .cacheFolder = scratch.path()};
    const auto sound = namesAndTimes(OpenedTrace(options));
    OpenedTrace trace(options);
    for (const fs::path& file : pathsIn(Cache(scratch.path())))
        fs::resize_file(file, 0);
    const bool same = namesAndTimes(std::move(trace)) == sound;
    CHECK(same);
}

TEST_CASE("a cache that cannot be written does not keep a trace from opening") {
    const ScratchFolder scratch;
    std::ofstream(scratch.path() / "file") << "not a folder";
    CHECK(OpenedTrace({.paths = {recordedTrace("inversion")}, .cacheFolder = scratch.path() / "file/weft"})
              .status()
              .events == 6420);
}

TEST_CASE("above its limit the cache drops the oldest files that are not open") {
    const ScratchFolder scratch;
    const Cache cache(scratch.path(), 3000);
    for (const char* key : {"a", "b", "c"})
        store(cache, key, 1000);
    const FileDescriptor open = cache.open("a");
    int age = 0;
    for (const char* key : {"c", "b", "a"})
        fs::last_write_time(scratch.path() / key, fs::file_time_type::clock::now() - std::chrono::hours(++age));
    store(cache, "d", 1000);
    CHECK(pathsIn(cache) == std::vector{scratch.path() / "a", scratch.path() / "c", scratch.path() / "d"});
}

TEST_CASE("a draft that is not published leaves nothing behind") {
    const ScratchFolder scratch;
    const Cache cache(scratch.path());
    CHECK(cache.create().file);
    cache.shrinkTo(Cache::defaultSizeLimit);
    CHECK(cache.entries().empty());
}
