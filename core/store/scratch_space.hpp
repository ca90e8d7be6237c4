#pragma once

#include "core/base/file_descriptor.hpp"

#include <filesystem>

namespace weft {

/// The sentence for a write to the cache that has failed.
std::string describeCacheFailure(int error);

/// A private folder in the cache that goes away with this object. If the program is killed, the next one removes it.
class ScratchSpace {
public:
    /// Where `cacheFolder` is empty or cannot be written, the folder for temporary files serves. Throws OpenError.
    explicit ScratchSpace(const std::filesystem::path& cacheFolder);
    ~ScratchSpace();
    ScratchSpace(const ScratchSpace&) = delete;
    ScratchSpace& operator=(const ScratchSpace&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Removes those in `cacheFolder` whose program has gone.
    static void removeAbandoned(const std::filesystem::path& cacheFolder);

private:
    bool createIn(const std::filesystem::path& folder);

    std::filesystem::path path_;
    FileDescriptor lock_;
};

} // namespace weft
