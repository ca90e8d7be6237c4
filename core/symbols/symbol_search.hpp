#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace weft {

/// What a trace tells of a program or library.
struct WantedBinary {
    /// Empty if it tells only addresses.
    std::filesystem::path path;
    std::string buildId;
    /// Of the functions that were entered, as in the file's symbols.
    std::set<std::uint64_t> addresses;
};

struct FoundSymbols {
    std::filesystem::path file;
    std::map<std::uint64_t, std::string> names;
    /// Without a file: why not.
    std::string problem;
};

/// Looks in `places`, which are files or folders, and with a build id also at the recorded path and among the system's
/// debugging symbols. Without one, a file is believed only if a function begins at each of the addresses.
FoundSymbols findSymbols(const WantedBinary& binary, const std::vector<std::filesystem::path>& places);

/// The folders in which a program counts as lying beside this trace.
std::vector<std::filesystem::path> foldersBeside(const std::filesystem::path& trace);

} // namespace weft
