#include "core/store/long_record.hpp"

#include "core/store/bytes.hpp"

namespace weft {

namespace {

constexpr std::size_t pieceSize = 64 << 10;

} // namespace

LongRecordWriter::LongRecordWriter(RecordFile& file) : file_(file), piece_(pieceSize, '\0') {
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

LongRecordReader::LongRecordReader(const RecordFile& file, std::vector<RecordRef> pieces)
    : file_(file), pieces_(std::move(pieces)) {
    RecordRef previous = RecordRef::None;
    for (const RecordRef piece : pieces_) {
        if (piece <= std::exchange(previous, piece))
            throw IndexDamaged();
        size_ += ByteReader(file_.read(piece)).atMost(pieceSize);
    }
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
