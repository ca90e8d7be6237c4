#include "core/store/long_record.hpp"

#include "core/store/bytes.hpp"

namespace weft {

LongRecordWriter::LongRecordWriter(RecordFile& file) : file_(file), piece_(64 << 10, '\0') {
    setp(piece_.data(), piece_.data() + piece_.size());
}

std::vector<RecordRef> LongRecordWriter::finish() {
    writePiece();
    return std::move(pieces_);
}

LongRecordWriter::int_type LongRecordWriter::overflow(int_type next) {
    writePiece();
    return sputc(traits_type::to_char_type(next));
}

void LongRecordWriter::writePiece() {
    std::string packed;
    appendCompressed(packed, {pbase(), pptr()});
    pieces_.push_back(file_.append(packed));
    setp(pbase(), epptr());
}

LongRecordReader::int_type LongRecordReader::underflow() {
    if (next_ == pieces_.size())
        return traits_type::eof();
    ByteReader reader(file_.read(pieces_[next_++]));
    const std::size_t size = readCompressed(reader, piece_).size();
    setg(piece_.data(), piece_.data(), piece_.data() + size);
    return size == 0 ? traits_type::eof() : traits_type::to_int_type(piece_.front());
}

} // namespace weft
