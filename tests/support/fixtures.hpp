#pragma once

#include <filesystem>
#include <string_view>

namespace weft::test {

/// The unpacked recording `tests/traces/NAME.tar.xz`. Tests that change it work on a copy.
std::filesystem::path recordedTrace(std::string_view name);

/// An empty folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Copies a recorded trace here and returns the copy's path.
    std::filesystem::path copyOf(std::string_view trace) const;

private:
    std::filesystem::path path_;
};

} // namespace weft::test
