#pragma once

#include <filesystem>
#include <string>

namespace weft {

/// Writes the files of an archive, or one compressed file, under `folder` and nowhere else. Returns what is wrong with
/// it, as the end of a sentence, if it could be read in part only. Throws OpenError, likewise, if it is past a limit.
std::string unpackArchive(const std::filesystem::path& archive, const std::filesystem::path& folder);

} // namespace weft
