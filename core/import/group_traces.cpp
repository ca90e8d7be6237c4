#include "core/base/errors.hpp"
#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/import.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <map>

namespace weft {

namespace {

/// Equal for copies. Every format has times of its own within these first bytes.
std::string fingerprint(const TraceLocation& location) {
    std::string key;
    for (const std::filesystem::path& file : location.files) {
        const std::string head = readHead(file, 1 << 20);

        key += fmt::format("{} {:x} ", sizeOf(file), XXH3_64bits(head.data(), head.size()));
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

} // namespace

std::vector<TraceSource> groupTraces(std::span<const TraceLocation> locations, const std::stop_token& stop) {
    if (locations.size() == 1)
        return {{locations.front()}};
    std::vector<TraceSource> sources;
    std::map<std::string, std::size_t> indexes;
    for (const TraceLocation& location : locations) {
        if (stop.stop_requested())
            return {};
        const auto [entry, isNew] = indexes.try_emplace(identity(location), sources.size());
        if (isNew)
            sources.emplace_back();
        sources[entry->second].push_back(location);
    }
    return sources;
}

} // namespace weft
