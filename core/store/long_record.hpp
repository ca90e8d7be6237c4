#pragma once

#include "core/store/record_file.hpp"

#include <streambuf>

// Bytes of any length, as a series of compressed records, so that they are never in memory as a whole.

namespace weft {

class LongRecordWriter final : public std::streambuf {
public:
    explicit LongRecordWriter(RecordFile& file);

    /// Writes the rest, and returns the pieces.
    std::vector<RecordRef> finish();

private:
    int_type overflow(int_type next) override;
    void writePiece();

    RecordFile& file_;
    std::string piece_;
    std::vector<RecordRef> pieces_;
};

class LongRecordReader final : public std::streambuf {
public:
    LongRecordReader(const RecordFile& file, std::vector<RecordRef> pieces);

    std::uint64_t size() const { return size_; }

private:
    int_type underflow() override;

    const RecordFile& file_;
    std::vector<RecordRef> pieces_;
    std::uint64_t size_ = 0;
    std::size_t next_ = 0;
    std::string piece_;
};

} // namespace weft
