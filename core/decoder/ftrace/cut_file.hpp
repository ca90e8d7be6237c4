#pragma once

#include <filesystem>
#include <optional>
#include <set>

namespace weft::ftrace {

struct MendedFile {
    std::filesystem::path path;
    /// Those whose data lay beyond the end, in part or wholly: the number of the buffer, from 0 for the main one, and
    /// of the CPU.
    std::set<std::pair<std::uint32_t, std::uint32_t>> cutCpus;
};

/// The library crashes on a file of version 6 whose tables of CPUs reach past its end. For such a file this makes a
/// copy in `scratch` with tables that do not.
std::optional<MendedFile> mendIfCut(const std::filesystem::path& file, const std::filesystem::path& scratch);

} // namespace weft::ftrace
