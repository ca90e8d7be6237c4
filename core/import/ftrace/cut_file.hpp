#pragma once

#include <filesystem>
#include <optional>
#include <set>

namespace weft::ftrace {

struct MendedFile {
    std::filesystem::path path;
    /// Those whose data lay beyond the end, in part or wholly.
    std::set<std::uint32_t> cutCpus;
};

/// The library crashes on a file of version 6 whose table of CPUs reaches past its end. For such a file this makes a
/// copy in `scratch` with a table that does not.
std::optional<MendedFile> mendIfCut(const std::filesystem::path& file, const std::filesystem::path& scratch);

} // namespace weft::ftrace
