#include "core/store/scratch_space.hpp"

#include "core/base/errors.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view prefix = "weft-scratch-";

FileDescriptor openFolder(const fs::path& folder) {
    return FileDescriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

} // namespace

std::string describeCacheFailure(int error) {
    const bool isFull = error == ENOSPC || error == EDQUOT;
    return fmt::format("The cache cannot be written: {}{}.", std::strerror(error),
                       isFull ? "; `weft cache --clear` makes room, and XDG_CACHE_HOME chooses another place" : "");
}

ScratchSpace::ScratchSpace(const fs::path& cacheFolder) {
    std::error_code ignored;
    if (!cacheFolder.empty()) {
        fs::create_directories(cacheFolder.parent_path(), ignored);
        mkdir(cacheFolder.c_str(), 0700);
        if (createIn(fs::weakly_canonical(cacheFolder, ignored)))
            return;
    }
    const fs::path temporary = fs::temp_directory_path(ignored);
    if (!createIn(fs::weakly_canonical(temporary, ignored)))
        throw OpenError(fmt::format("Nothing can be written to the cache {} or to the folder for temporary files: {}.",
                                    cacheFolder.native(), std::strerror(errno)));
}

ScratchSpace::~ScratchSpace() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

bool ScratchSpace::createIn(const fs::path& folder) {
    if (folder.empty())
        return false;
    removeAbandoned(folder);
    // Until it is locked, another program may take the new folder for an abandoned one.
    do {
        std::string pattern = folder / fmt::format("{}XXXXXX", prefix);
        if (mkdtemp(pattern.data()) == nullptr)
            return false;
        path_ = pattern;
        lock_ = openFolder(path_);
        flock(lock_.get(), LOCK_SH);
    } while (!fs::exists(path_));
    return true;
}

void ScratchSpace::removeAbandoned(const fs::path& cacheFolder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(cacheFolder, ignored)) {
        if (!entry.path().filename().native().starts_with(prefix))
            continue;
        const FileDescriptor folder = openFolder(entry);
        struct stat status {};
        if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
            flock(folder.get(), LOCK_EX | LOCK_NB) == 0)
            fs::remove_all(entry, ignored);
    }
}

} // namespace weft
