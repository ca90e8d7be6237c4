#include "core/base/installation.hpp"

namespace weft {

namespace fs = std::filesystem;

namespace {

fs::path prefix() {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    const bool isHelper = folder.parent_path().filename() == "libexec";
    return isHelper ? folder.parent_path().parent_path() : folder.parent_path();
}

} // namespace

fs::path helperProgram(std::string_view name) {
    return prefix() / "libexec/weft" / name;
}

fs::path sharedData(std::string_view name) {
    return prefix() / "share/weft" / name;
}

} // namespace weft
