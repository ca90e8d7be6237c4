#include "core/store/cache.hpp"

#include "core/base/errors.hpp"
#include "core/base/installation.hpp"
#include "core/store/scratch_space.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view draftPrefix = "draft-";

fs::path defaultFolder() {
    const auto variable = [](const char* name) { return fs::path(std::getenv(name) ? std::getenv(name) : ""); };
    const fs::path base = variable("XDG_CACHE_HOME");
    return (base.is_absolute() ? base : "/" / variable("HOME") / ".cache") / "weft";
}

/// The time of the last status change cannot be set back, so it also shows a rewrite that kept size and time, as with
/// `cp -p`. And a user who joins a group can read more of a trace whose files have not changed.
void appendIdentity(std::string& out, const fs::path& path) {
    struct stat file {};
    stat(path.c_str(), &file);
    fmt::format_to(std::back_inserter(out), "{} {} {} {}.{} {}.{} {}\n", path.native(), file.st_ino, file.st_size,
                   file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec,
                   access(path.c_str(), R_OK));
}

Cache::Draft createIn(const fs::path& folder) {
    if (FileDescriptor file{open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)}) {
        const int number = file.get();
        return {std::move(file), fmt::format("/proc/self/fd/{}", number)};
    }
    // Network file systems have no nameless files. What a crash leaves behind there, the next eviction removes.
    std::string path = folder / fmt::format("{}XXXXXX", draftPrefix);
    FileDescriptor file(mkostemp(path.data(), O_CLOEXEC));
    return {std::move(file), path};
}

bool isDraft(const fs::path& path) {
    return path.filename().native().starts_with(draftPrefix);
}

bool removeUnlessOpen(const fs::path& path) {
    const FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    return file && flock(file.get(), LOCK_EX | LOCK_NB) == 0 && unlink(path.c_str()) == 0;
}

} // namespace

Cache::Cache(fs::path folder, std::uint64_t sizeLimit)
    : folder_(folder.empty() ? defaultFolder() : std::move(folder)), sizeLimit_(sizeLimit) {}

std::string Cache::keyFor(std::span<const fs::path> files, std::string_view variant, const std::stop_token& stop) {
    // The decoder is linked anew with every change to the core, so it serves as a version that nobody can forget to
    // raise.
    std::string identity(variant);
    appendIdentity(identity, helperProgram("weft-decoder"));
    for (const fs::path& file : files) {
        if (stop.stop_requested())
            return {};
        appendIdentity(identity, fs::absolute(file));
    }
    const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

FileDescriptor Cache::open(const std::string& key) const {
    FileDescriptor file(::open((folder_ / key).c_str(), O_RDONLY | O_CLOEXEC));
    if (file) {
        flock(file.get(), LOCK_SH);
        futimens(file.get(), nullptr);
    }
    return file;
}

Cache::Draft Cache::create() const {
    std::error_code ignored;
    fs::create_directories(folder_.parent_path(), ignored);
    mkdir(folder_.c_str(), 0700);
    Draft draft = createIn(folder_);
    if (!draft.file)
        draft = createIn(fs::temp_directory_path(ignored));
    if (!draft.file)
        throw OpenError(fmt::format("The index cannot be written to {}: {}.", folder_.native(), std::strerror(errno)));
    flock(draft.file.get(), LOCK_SH);
    return draft;
}

void Cache::publish(const FileDescriptor& file, const fs::path& draftPath, const std::string& key) const {
    // If this fails, another program has published the same content, or the cache is not writable. Neither is a loss.
    linkat(AT_FDCWD, draftPath.c_str(), AT_FDCWD, (folder_ / key).c_str(), AT_SYMLINK_FOLLOW);
    futimens(file.get(), nullptr);
    if (isDraft(draftPath))
        unlink(draftPath.c_str());
    shrinkTo(sizeLimit_);
}

void Cache::discard(const std::string& key) const {
    unlink((folder_ / key).c_str());
}

std::vector<Cache::Entry> Cache::entries() const {
    std::vector<Entry> entries;
    std::error_code error;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, error)) {
        Entry entry{file.path(), file.file_size(error)};
        if (!error)
            entry.lastUse = file.last_write_time(error);
        if (!error)
            entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, &Entry::lastUse);
    return entries;
}

void Cache::shrinkTo(std::uint64_t bytes) const {
    ScratchSpace::removeAbandoned(folder_);
    const std::vector<Entry> files = entries();
    std::uint64_t total = 0;
    for (const Entry& entry : files)
        total += entry.bytes;
    for (const Entry& entry : files)
        if ((total > bytes || isDraft(entry.path)) && removeUnlessOpen(entry.path))
            total -= entry.bytes;
}

} // namespace weft
