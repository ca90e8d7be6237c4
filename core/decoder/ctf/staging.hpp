#pragma once

#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/import.hpp"

// The library never sees the user's folders. It gets folders of links, without the stray files, copies and stale
// indexes that it would stumble over, and with one metadata file for all chunks.

namespace weft::ctf {

struct StreamFiles {
    /// Each content once.
    std::vector<std::filesystem::path> readable;
    /// Those that are empty or cannot be read.
    std::vector<std::filesystem::path> silent;
};

/// The stream files of all chunks. Those that cannot be read are added to `problems`.
StreamFiles selectStreamFiles(const TraceSource& source, std::vector<std::string>& problems);

/// Where the packets of a file seem to begin, judging by their first bytes alone.
std::vector<std::uint64_t> findPacketStarts(std::string_view bytes, std::string_view traceUuid);

/// A folder for the library, which is removed with this object.
class StagedFolder {
public:
    StagedFolder(const std::filesystem::path& scratch, std::string_view metadata);
    ~StagedFolder();
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Files are numbered in the order in which they are added.
    void addLink(const std::filesystem::path& file);
    void addCopy(std::string_view bytes);
    /// Makes the library take the last added file for packets at these offsets, without looking at them beforehand.
    void addIndex(std::span<const std::uint64_t> packetStarts);

    /// The number of the file that the library names a stream after.
    static std::size_t numberOf(const std::filesystem::path& stagedFile);

private:
    std::filesystem::path path_;
    std::size_t files_ = 0;
};

/// Keeps the library from mending old LTTng traces, for which it would read their last packet when it opens them.
std::string withoutTracerName(const CtfMetadata& metadata);
void restoreTracerName(TraceDescription& description);

/// `chan` for `chan_3`, and for `chan_3_0` if `cpu` is 3.
std::string channelName(const std::filesystem::path& streamFile, std::optional<std::uint32_t> cpu);
/// 3 for `chan_3` and `chan_3_0`, if `channel` is `chan`.
std::optional<std::uint32_t> cpuInName(const std::filesystem::path& streamFile, std::string_view channel);
/// `chan` for `chan_3` and `chan_3_0`. Nothing for a name without a number.
std::optional<std::string> shortestChannelName(const std::filesystem::path& streamFile);

} // namespace weft::ctf
