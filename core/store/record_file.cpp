#include "core/store/record_file.hpp"

#include "core/base/ids.hpp"
#include "core/base/write_all.hpp"
#include "core/store/bytes.hpp"
#include "core/store/missing_pages.hpp"
#include "core/store/scratch_space.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <xxhash.h>

// The file: a signature, records (size, checksum, bytes), and once sealed the offset of the manifest.

namespace weft {

namespace {

constexpr std::string_view signature = "weft index\n";
constexpr std::size_t writeSize = 256 << 10;
constexpr std::size_t smallestMapping = 64 << 20;

/// The offset is part of the sum, so a sound record in the wrong place does not pass.
std::uint32_t checksum(std::string_view bytes, std::uint64_t offset) {
    return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()) ^ offset);
}

template <class Integer>
void appendFixed(std::string& out, Integer value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

} // namespace

void RecordFile::Unmap::operator()(char* address) const {
    munmap(address, length);
}

RecordFile::RecordFile(FileDescriptor file)
    : file_(std::move(file)), written_(static_cast<std::uint64_t>(lseek(file_.get(), 0, SEEK_END))) {
    if (written_ == 0)
        unwritten_ = signature;
    refresh();
}

RecordRef RecordFile::append(std::string_view bytes) {
    const std::uint64_t offset = written_ + unwritten_.size();
    appendVarint(unwritten_, bytes.size());
    appendFixed(unwritten_, checksum(bytes, offset));
    unwritten_ += bytes;
    if (unwritten_.size() >= writeSize)
        flush();
    return RecordRef{offset};
}

void RecordFile::flush() {
    if (!writeAll(file_.get(), unwritten_))
        throw OpenError(describeCacheFailure(errno));
    written_ += unwritten_.size();
    unwritten_.clear();
}

void RecordFile::seal(std::string_view manifest) {
    const RecordRef ref = append(manifest);
    appendFixed(unwritten_, ref);
    flush();
}

void RecordFile::refresh() {
    const std::size_t size = written_;
    if (mappings_.empty() || mappings_.back().get_deleter().length < size) {
        // Pages past the end of the file become readable as it grows.
        const std::size_t length = std::max(smallestMapping, 4 * size);
        void* address = mmap(nullptr, length, PROT_READ, MAP_SHARED, file_.get(), 0);
        if (address == MAP_FAILED)
            throw OpenError(fmt::format("The index cannot be mapped into memory: {}.", std::strerror(errno)));
        mappings_.emplace_back(static_cast<char*>(address), Unmap{length});
    }
    readable_ = {mappings_.back().get(), size};
}

std::string_view RecordFile::read(RecordRef ref) const {
    const MissingPagesAsZeros guard;
    ByteReader reader(readable_);
    reader.take(raw(ref));
    const std::uint64_t size = reader.varint();
    std::uint32_t expected = 0;
    std::memcpy(&expected, reader.take(sizeof expected).data(), sizeof expected);
    const std::string_view bytes = reader.take(size);
    if (checksum(bytes, raw(ref)) != expected)
        throw IndexDamaged();
    return bytes;
}

std::string_view RecordFile::manifest() const {
    RecordRef ref = RecordRef::None;
    if (pread(file_.get(), &ref, sizeof ref, static_cast<off_t>(readable_.size() - sizeof ref)) != sizeof ref)
        throw IndexDamaged();
    return read(ref);
}

} // namespace weft
