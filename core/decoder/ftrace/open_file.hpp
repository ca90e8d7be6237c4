#pragma once

#include "core/decoder/ftrace/record_layout.hpp"

#include <filesystem>

namespace weft::ftrace {

struct SavedTables {
    std::map<std::int32_t, std::string> threadNames;
    KernelStrings strings;
    BufferLosses losses;
};

/// The file with its instances: the main buffer first.
class OpenFile {
public:
    /// Parsing the event formats and the kernel's symbols is nine tenths of the time that opening takes.
    enum class Formats : std::uint8_t { Parsed, Skipped };

    /// Throws OpenError.
    OpenFile(const std::filesystem::path& file, Formats formats);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    std::size_t buffers() const { return buffers_.size(); }
    /// Null for an instance that cannot be read.
    tracecmd_input* buffer(std::size_t index) const { return buffers_[index].get(); }
    tep_handle* formats() const { return tracecmd_get_tep(buffer(0)); }
    /// Empty for the main buffer.
    std::string instanceName(std::size_t index) const;

    /// Empty where the formats were skipped.
    const SavedTables& tables() const { return tables_; }
    CpuLosses lossesOf(const StreamDescription& stream) const;

private:
    SavedTables tables_;
    std::vector<Input> buffers_;
};

/// A worker's hold on the file. Before version 1.5.1 the library keeps all that it has decompressed until the file is
/// closed, so the records come from a handle of their own, which is opened anew from time to time if memory has grown.
class SharedFile {
public:
    /// `bytes` is the size of all records when they are decompressed.
    SharedFile(std::filesystem::path path, std::uint64_t bytes) : path_(std::move(path)), bytes_(bytes) {}

    /// Call it before each page, while no record is held. Positions are lost when openings() changes.
    const OpenFile& records();
    unsigned openings() const { return openings_; }

    // After the first records().
    tep_handle* formats() const { return formats_->formats(); }
    CpuLosses lossesOf(const StreamDescription& stream) const { return formats_->lossesOf(stream); }
    RecordLayouts& layouts() { return *layouts_; }

private:
    std::filesystem::path path_;
    std::uint64_t bytes_;
    std::optional<OpenFile> formats_;
    std::optional<RecordLayouts> layouts_;
    std::optional<OpenFile> records_;
    std::uint64_t peakAtStart_ = 0;
    std::uint64_t bytesRead_ = 0;
    unsigned openings_ = 0;
};

} // namespace weft::ftrace
