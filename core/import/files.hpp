#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// `count` bytes of a file: fewer if it is shorter, and none if it cannot be read.
std::string readPart(const std::filesystem::path& file, std::uint64_t offset, std::size_t count);
std::string readHead(const std::filesystem::path& file, std::size_t count);

/// 0 for what is not a file.
std::uint64_t sizeOf(const std::filesystem::path& file);
std::uint64_t sizeOf(std::span<const std::filesystem::path> files);

/// Throws std::system_error.
void writeFile(const std::filesystem::path& file, std::string_view bytes);

/// All of a file, for reading. A file that shrinks meanwhile kills the process, so this is for decoders only.
class MappedFile {
public:
    /// Throws OpenError.
    explicit MappedFile(const std::filesystem::path& file);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    std::string_view bytes() const { return {data_, size_}; }

private:
    char* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace weft
