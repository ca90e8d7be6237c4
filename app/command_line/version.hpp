#pragma once

namespace weft {

extern const char* const version;
/// Those that the build found, each on an indented line.
extern const char* const libraryVersions;

} // namespace weft
