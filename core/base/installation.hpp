#pragma once

#include <filesystem>
#include <string_view>

namespace weft {

/// A program in `libexec/weft` of the installation or build tree that this program runs from.
std::filesystem::path helperProgram(std::string_view name);

/// A file or folder in `share/weft` of the same tree.
std::filesystem::path sharedData(std::string_view name);

} // namespace weft
