#include "core/import/files.hpp"

#include "core/base/errors.hpp"
#include "core/base/file_descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>

namespace weft {

namespace fs = std::filesystem;

std::string readPart(const fs::path& file, std::uint64_t offset, std::size_t count) {
    const FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::string part(count, '\0');
    part.resize(std::max<ssize_t>(pread(input.get(), part.data(), count, static_cast<off_t>(offset)), 0));
    return part;
}

std::string readHead(const fs::path& file, std::size_t count) {
    return readPart(file, 0, count);
}

std::uint64_t sizeOf(const fs::path& file) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    return error ? 0 : size;
}

std::uint64_t sizeOf(std::span<const fs::path> files) {
    std::uint64_t total = 0;
    for (const fs::path& file : files)
        total += sizeOf(file);
    return total;
}

void writeFile(const fs::path& file, std::string_view bytes) {
    std::ofstream output(file, std::ios::binary);
    if (!output.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
        throw std::system_error(errno, std::generic_category(), file);
}

MappedFile::MappedFile(const fs::path& file) : size_(sizeOf(file)) {
    const FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    void* data = input && size_ > 0 ? mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, input.get(), 0) : nullptr;
    if (!input || data == MAP_FAILED)
        throw OpenError(fmt::format("{} cannot be read: {}.", file.native(), std::strerror(errno)));
    data_ = static_cast<char*>(data);
}

MappedFile::~MappedFile() {
    if (data_ != nullptr)
        munmap(data_, size_);
}

} // namespace weft
