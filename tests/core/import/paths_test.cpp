#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"
#include "core/store/cache.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/error_of.hpp"
#include "tests/support/fixtures.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;

namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

Members filesOf(const fs::path& folder, const std::string& prefix) {
    Members members;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            members.emplace_back(prefix + entry.path().lexically_relative(folder).native(), readBytes(entry));
    return members;
}

/// The extension gives the format. A member's size can be declared larger than it is.
fs::path pack(const fs::path& file, const Members& members, std::int64_t declaredSize = 0) {
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
    const bool isLzma = file.extension() == ".lzma";
    REQUIRE(archive_write_set_format_filter_by_ext(writer.get(), (isLzma ? file.stem() : file).c_str()) == ARCHIVE_OK);
    if (isLzma)
        REQUIRE(archive_write_add_filter_lzma(writer.get()) == ARCHIVE_OK);
    REQUIRE(archive_write_open_filename(writer.get(), file.c_str()) == ARCHIVE_OK);
    for (const auto& [name, bytes] : members) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0400);
        archive_entry_set_size(entry.get(), std::max(declaredSize, static_cast<std::int64_t>(bytes.size())));
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), bytes.data(), bytes.size());
    }
    if (declaredSize > 0)
        archive_write_fail(writer.get());
    return file;
}

std::string refusal(const fs::path& path) {
    return errorOf([&] { importAll({path}); });
}

/// Permissions do not bind root, so root is somebody else while this lives.
class OrdinaryUser {
public:
    OrdinaryUser() { REQUIRE((self_ != 0 || setresuid(nobody, nobody, self_) == 0)); }
    ~OrdinaryUser() { CHECK(setresuid(self_, self_, self_) == 0); }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;

private:
    static constexpr uid_t nobody = 65534;

    uid_t self_ = getuid();
};

} // namespace

TEST_CASE("any path to a trace finds it once") {
    const ScratchFolder scratch;
    const fs::path root = fs::canonical(scratch.path()) / "my trace (é) #1";
    fs::rename(scratch.copyOf("known"), root);
    fs::create_directory_symlink(root, scratch.path() / "link");
    fs::create_symlink(root / "kernel/chan_1", scratch.path() / "stream");
    const std::vector<fs::path> paths{scratch.path(),
                                      root,
                                      root / "kernel/",
                                      root / "kernel/metadata",
                                      root / "kernel/chan_0",
                                      root / "kernel/index",
                                      root / "kernel/index/chan_0.idx",
                                      scratch.path() / "link",
                                      scratch.path() / "stream"};
    for (const fs::path& path : paths) {
        CAPTURE(path);
        const std::vector<TraceLocation> found = findTraces({&path, 1});
        REQUIRE(found.size() == 1);
        CHECK(found[0].path == root / "kernel");
    }
    CHECK(findTraces(paths).size() == 1);
}

TEST_CASE("a search and a cache key heed a stop") {
    const std::vector paths{recordedTrace("known")};
    const std::stop_source stop;
    CHECK(findTraces(paths, stop.get_token()).size() == 1);
    CHECK(!Cache::keyFor(paths, "", stop.get_token()).empty());
    stop.request_stop();
    CHECK(findTraces(paths, stop.get_token()).empty());
    CHECK(Cache::keyFor(paths, "", stop.get_token()).empty());
}

TEST_CASE("a path without a trace gets one sentence") {
    const ScratchFolder scratch;
    const std::string folder = scratch.path();
    writeFile(folder + "/metadata", "author: somebody\n");
    CHECK(refusal(folder) == folder + " holds no trace.");
    CHECK(refusal(folder + "/metadata") == folder + "/metadata is not a trace.");
    CHECK(refusal(folder + "/gone") == folder + "/gone does not exist.");
    CHECK(refusal(pack(folder + "/notes.zip", {{"a.txt", "text"}})).ends_with("notes.zip holds no trace."));
    REQUIRE(mkfifo((folder + "/piped").c_str(), 0600) == 0);
    CHECK(refusal(folder + "/piped").starts_with(folder + "/piped is a pipe"));
}

TEST_CASE("what the user may not read is named") {
    const ScratchFolder scratch;
    const fs::path session = fs::canonical(scratch.copyOf("kernel-and-app"));
    const fs::path recording = session.parent_path() / "perf/perf.data";
    fs::create_directory(recording.parent_path());
    writeFile(recording, "PERFILE2");
    fs::permissions(scratch.path(), fs::perms::all);
    fs::permissions(recording, fs::perms::none);
    fs::permissions(session / "kernel", fs::perms::none);
    {
        const OrdinaryUser user;
        CHECK(refusal(recording.parent_path()) == recording.native() + " cannot be read: Permission denied.");
        const std::vector<TraceLocation> found = findTraces({&session, 1});
        CHECK(found.size() == 2);
        CHECK(errorOf([&] { readCtfMetadata(found.at(0).path); }) ==
              session.native() + "/kernel cannot be read (Permission denied), so any trace in it is left out.");
    }
    fs::permissions(session / "kernel", fs::perms::owner_all);
}

TEST_CASE("a folder with too many stream files is refused without a decoder") {
    const ScratchFolder scratch;
    writeFile(scratch.path() / "metadata", "/* CTF 1.8 */");
    for (std::size_t file = 0; file <= limits::streams; ++file)
        writeFile(scratch.path() / std::to_string(file), "");
    CHECK(errorOf([&] { findTraces({&scratch.path(), 1}); }).ends_with("more stream files than the limit of 65,536."));
}

TEST_CASE("an archive reads like the folder in it") {
    const ScratchFolder scratch;
    const std::string name = GENERATE("t.zip", "t.tar", "t.tar.gz", "t.tar.lzma");
    const fs::path file = pack(scratch.path() / name, filesOf(recordedTrace("kernel-and-app"), "run 1/"));
    const std::vector<ImportedTrace> traces = importAll({file});
    REQUIRE(traces.size() == 2);
    CHECK(traces[0].eventCount() + traces[1].eventCount() == 33297);
    CHECK(traces[0].description.streams[0].path == fs::canonical(file) / "run 1/kernel/chan_0");
}

TEST_CASE("an archive in an archive is opened too") {
    const ScratchFolder scratch;
    const fs::path inner = pack(scratch.path() / "inner.tar.gz", filesOf(recordedTrace("known"), ""));
    CHECK(importTrace(pack(scratch.path() / "outer.zip", {{"inner.tar.gz", readBytes(inner)}})).eventCount() == 25042);
}

TEST_CASE("an archive writes nothing outside the cache, and leaves nothing in it") {
    const ScratchFolder scratch;
    const fs::path cache = scratch.path() / "cache";
    Members members = filesOf(recordedTrace("known"), "../../../");
    members.emplace_back(scratch.path() / "absolute", "text");
    const std::vector paths{pack(scratch.path() / "t.tar", members)};
    CHECK(unpackArchives(findTraces(paths), cache, {}).at(0).path.native().starts_with(fs::canonical(cache).native()));
    CHECK(std::distance(fs::recursive_directory_iterator(scratch.path()), {}) == 2);
}

TEST_CASE("an archive that is cut gives what it has, and says so") {
    const ScratchFolder scratch;
    Members members = filesOf(recordedTrace("known"), "");
    std::ranges::sort(members, std::greater());
    const fs::path file = pack(scratch.path() / "t.tar", members);
    fs::resize_file(file, sizeOf(file) - 20'000);
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.eventCount() > 10'000);
    CHECK(reports(trace, "t.tar cannot be unpacked to its end"));
}

TEST_CASE("a file that fails its checksum in an archive is left out, and named") {
    const ScratchFolder scratch;
    const fs::path file = pack(scratch.path() / "t.zip", filesOf(recordedTrace("known"), ""));
    rewrite(file, [](std::string& bytes) {
        // The directory at the end has each file's checksum this far before its name.
        bytes[bytes.rfind("kernel/chan_1") - 30] ^= 1;
    });
    const ImportedTrace trace = importTrace(file);
    CHECK(trace.eventCount() == 25042 - 2148);
    CHECK(reports(trace, "which are left out: kernel/chan_1 (ZIP bad CRC"));
    CHECK(trace.problems.at(0).find('\n') == std::string::npos);
}

TEST_CASE("an archive past the limit is refused before it is unpacked") {
    const ScratchFolder scratch;
    const fs::path file = pack(scratch.path() / "t.tar", {{"huge", std::string(50'000, 'x')}}, 5'000'000'000);
    CHECK(refusal(file).find("more than the limit of 2 GB") != std::string::npos);
}

TEST_CASE("what a killed program left in the cache is removed, and what is in use is not") {
    const ScratchFolder cache;
    const ScratchSpace inUse(cache.path());
    fs::create_directories(cache.path() / "weft-scratch-abcdef/0");
    const ScratchSpace next(cache.path());
    CHECK(fs::exists(inUse.path()));
    CHECK(!fs::exists(cache.path() / "weft-scratch-abcdef"));
}
