#pragma once

#include "core/base/file_descriptor.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace weft {

/// Where a record lies in its file.
enum class RecordRef : std::uint64_t { None = 0 };

/// An append-only file of checksummed records, which can be read while it grows.
/// One thread may use the writing half while another uses the reading half.
class RecordFile {
public:
    /// `file` is empty, or was sealed.
    explicit RecordFile(FileDescriptor file);

    const FileDescriptor& descriptor() const { return file_; }

    // Writing. These throw OpenError when the disk is full.
    RecordRef append(std::string_view bytes);
    void flush();
    /// Appends the record that describes all others, and flushes.
    void seal(std::string_view manifest);

    // Reading. These throw IndexDamaged. The bytes stay valid as long as this object.
    /// Makes the records readable that have been flushed.
    void refresh();
    std::string_view read(RecordRef ref) const;
    std::string_view manifest() const;

private:
    struct Unmap {
        std::size_t length;
        void operator()(char* address) const;
    };

    FileDescriptor file_;
    std::string unwritten_;
    std::atomic<std::uint64_t> written_ = 0;
    /// Each is larger than the one before, which stays for the sake of the bytes that were handed out.
    std::vector<std::unique_ptr<char, Unmap>> mappings_;
    std::string_view readable_;
};

} // namespace weft
