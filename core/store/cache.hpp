#pragma once

#include "core/base/file_descriptor.hpp"

#include <cstdint>
#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace weft {

/// The folder of index files. A file there is complete or absent: it gets its name only when it has been written.
class Cache {
public:
    static constexpr std::uint64_t defaultSizeLimit = 20'000'000'000;

    /// A file that is being written. Unless it is published, it vanishes when it is closed or the program dies.
    struct Draft {
        FileDescriptor file;
        /// What a link to it is made from.
        std::filesystem::path path;
    };

    struct Entry {
        std::filesystem::path path;
        std::uint64_t bytes = 0;
        std::filesystem::file_time_type lastUse;
    };

    /// An empty `folder` stands for `$XDG_CACHE_HOME/weft`.
    explicit Cache(std::filesystem::path folder = {}, std::uint64_t sizeLimit = defaultSizeLimit);

    /// A name that changes when one of the files does, or `variant`, or Weft itself. Empty after a stop.
    static std::string keyFor(std::span<const std::filesystem::path> files, std::string_view variant,
                              const std::stop_token& stop = {});

    const std::filesystem::path& folder() const { return folder_; }

    /// Owns nothing if there is no such file. While it is open, the file is not evicted.
    FileDescriptor open(const std::string& key) const;

    /// Where the cache cannot be written, the draft lies in the folder for temporary files and serves this run only.
    Draft create() const;
    /// Names the draft, then evicts the files that were used longest ago until the cache is within its limit.
    void publish(const FileDescriptor& file, const std::filesystem::path& draftPath, const std::string& key) const;
    void discard(const std::string& key) const;

    /// Oldest first.
    std::vector<Entry> entries() const;
    /// Removes files that nobody has open, oldest first, until at most `bytes` are left.
    void shrinkTo(std::uint64_t bytes) const;

private:
    std::filesystem::path folder_;
    std::uint64_t sizeLimit_;
};

} // namespace weft
