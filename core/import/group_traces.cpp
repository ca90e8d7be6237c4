#include "core/base/errors.hpp"
#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/import.hpp"
#include "core/import/ltt_files.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>

namespace weft {

namespace {

bool isStream(const std::filesystem::path& file) {
    const std::string head = readHead(file, 64);
    return startsLikeCtfStream(head) || startsLikeLttStream(head);
}

/// Equal for copies, whatever notes lie beside their streams. A file's beginning would not do, since that of a
/// trace.dat only describes the kernel.
std::string fingerprint(const TraceLocation& location) {
    constexpr std::size_t endBytes = 1 << 20;
    const bool knowsStreams = std::ranges::any_of(location.files, isStream);
    std::string key;
    for (const std::filesystem::path& file : location.files) {
        if (knowsStreams && !isStream(file))
            continue;
        const std::uint64_t size = sizeOf(file);
        const std::string ends = readHead(file, endBytes) + readPart(file, size - std::min(size, endBytes), endBytes);
        key += fmt::format("{} {:x} ", size, XXH3_64bits(ends.data(), ends.size()));
    }
    return key;
}

std::string identity(const TraceLocation& location) {
    if (location.format != TraceFormat::Ctf)
        return fingerprint(location);
    try {
        const std::string uuid = readCtfMetadata(location.path).uuid();
        return uuid.find_first_not_of('\0') != std::string::npos ? uuid : fingerprint(location);
    } catch (const OpenError&) {
        // It stands alone, and its decoder will say what is wrong.
        return location.path;
    }
}

/// Judges by the bytes at the end of `part`, for the reason that fingerprint() gives.
bool isBeginningOf(const std::filesystem::path& part, const std::filesystem::path& whole) {
    constexpr std::uint64_t mostBytes = 64 << 10;
    const std::uint64_t size = sizeOf(part);
    const std::uint64_t count = std::min(size, mostBytes);
    return readPart(part, size - count, count) == readPart(whole, size - count, count) &&
           readHead(part, count) == readHead(whole, count);
}

/// A CTF trace's copies share its UUID, and are sorted out stream by stream.
bool isCutCopyOf(const TraceLocation& part, const TraceLocation& whole) {
    if (part.format == TraceFormat::Ctf || part.format != whole.format)
        return false;
    if (part.format != TraceFormat::Ltt)
        return sizeOf(part.path) < sizeOf(whole.path) && isBeginningOf(part.path, whole.path);
    bool isShorter = false;
    for (const std::filesystem::path& file : part.files) {
        const std::filesystem::path other = whole.path / file.filename();
        if (!isStream(file))
            continue;
        if (!isBeginningOf(file, other))
            return false;
        isShorter |= sizeOf(file) < sizeOf(other);
    }
    return isShorter;
}

} // namespace

std::vector<TraceSource> groupTraces(std::span<const TraceLocation> locations, const std::stop_token& stop) {
    if (locations.size() == 1)
        return {{locations.front()}};
    std::vector<TraceSource> sources;
    std::map<std::string, std::size_t> indexes;
    for (const TraceLocation& location : locations) {
        if (stop.stop_requested())
            return {};
        if (std::ranges::any_of(locations, [&](const TraceLocation& other) { return isCutCopyOf(location, other); }))
            continue;
        const auto [entry, isNew] = indexes.try_emplace(identity(location), sources.size());
        if (isNew)
            sources.emplace_back();
        sources[entry->second].push_back(location);
    }
    return sources;
}

} // namespace weft
