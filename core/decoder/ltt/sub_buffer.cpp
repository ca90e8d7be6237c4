#include "core/decoder/ltt/sub_buffer.hpp"

#include "core/decoder/integers.hpp"
#include "core/import/ltt_files.hpp"

#include <limits>

namespace weft::ltt {

namespace {

constexpr unsigned clockBits = 27;
constexpr std::uint64_t clockWrap = std::uint64_t{1} << clockBits;

/// Smaller codes are event ids themselves.
enum HeaderCode : std::uint8_t { IdSizeAndClock = 29, IdAndSize = 30, IdOnly = 31 };

} // namespace

std::optional<SubBufferHeader> SubBufferHeader::parse(std::string_view data) {
    if (data.size() < bytes || !hasLttMagicAt(data, lttMagicOffset))
        return std::nullopt;
    const bool bigEndian = data.substr(lttMagicOffset).starts_with(lttBigEndianMagic);
    const auto u8 = [&](std::size_t offset) { return static_cast<std::uint8_t>(data[offset]); };
    const auto u32 = [&](std::size_t offset) {
        return static_cast<std::uint32_t>(loadInteger(&data[offset], 4, bigEndian));
    };
    const auto u64 = [&](std::size_t offset) { return loadInteger(&data[offset], 8, bigEndian); };
    SubBufferHeader header{u64(0),  u64(8),  bigEndian, u8(20),  u8(21),  u8(22),  u8(23), u64(24),
                           u64(32), u64(40), u32(48),   u32(52), u32(56), u32(60), u32(64)};
    // Before 2.5 the header counts the bytes that are not used.
    if (header.minor < 5)
        header.usedBytes = header.size - header.usedBytes;
    if (header.major != 2 || header.minor < 3 || header.minor > 6 || header.frequency == 0 ||
        header.frequencyScale == 0 || header.usedBytes < bytes || header.usedBytes > header.size)
        return std::nullopt;
    return header;
}

std::size_t SubBufferHeader::find(std::string_view file, std::size_t offset) {
    while (offset < file.size() && !parse(file.substr(offset)))
        ++offset;
    return std::min(offset, file.size());
}

Timestamp SubBufferHeader::timeAt(std::uint64_t cycles) const {
    __extension__ using Wide = unsigned __int128;
    const Wide ns = Wide{cycles} * 1'000'000'000 * frequencyScale / frequency;
    constexpr Wide latest = std::numeric_limits<std::int64_t>::max() - 1;
    return timestampFromNs(static_cast<std::int64_t>(std::min(ns, latest)));
}

EventScanner::EventScanner(const SubBufferHeader& header, std::string_view data, const ChannelMarkers& markers)
    : header_(header), data_(data.substr(0, header.usedBytes)), markers_(markers), cycles_(header.beginCycles) {}

void EventScanner::align(std::size_t size, std::uint8_t alignment) {
    if (alignment == 0)
        return;
    const bool isOnlyAFlag = header_.minor == 4 || header_.minor == 5;
    const std::size_t multiple = isOnlyAFlag ? size : std::min<std::size_t>(size, alignment);
    offset_ = (offset_ + multiple - 1) / multiple * multiple;
}

std::uint64_t EventScanner::number(std::size_t size, bool isSigned, bool networkOrder) {
    offset_ += size;
    overran_ |= offset_ > data_.size();
    return overran_ ? 0 : loadInteger(&data_[offset_ - size], size, header_.bigEndian || networkOrder, isSigned);
}

std::string_view EventScanner::string() {
    const std::size_t end = data_.find('\0', offset_);
    overran_ |= end == std::string_view::npos;
    if (overran_)
        return {};
    const std::size_t begin = std::exchange(offset_, end + 1);
    return data_.substr(begin, end - begin);
}

/// Sets the time and the type, and returns the size of the payload if the header gives one.
std::optional<std::size_t> EventScanner::readEventHeader() {
    align(4, header_.alignment);
    const std::uint64_t word = number(4);
    zeroHeaders_ = word == 0 ? zeroHeaders_ + 1 : 0;
    const std::uint64_t code = word >> clockBits;
    const std::uint64_t id = code >= IdSizeAndClock ? number(2) : code;

    std::optional<std::size_t> size;
    if (code == IdSizeAndClock || code == IdAndSize) {
        size = number(2);
        if (size == 0xFFFF)
            size = number(4);
    }
    if (code == IdSizeAndClock) {
        align(8, header_.alignment);
        cycles_ = number(8);
    } else {
        const std::uint64_t lowBits = word % clockWrap;
        // A 32-bit tracer writes the whole clock whenever its upper bits change, so there the clock did step back.
        const bool wrapped = lowBits < cycles_ % clockWrap && header_.pointerBytes == 8;
        cycles_ = cycles_ - cycles_ % clockWrap + lowBits + (wrapped ? clockWrap : 0);
    }
    const auto type = markers_.find(static_cast<std::uint16_t>(id));
    type_ = type != markers_.end() ? &type->second : nullptr;
    return size;
}

void EventScanner::readPayload() {
    const std::uint8_t alignment = type_->alignment.value_or(header_.alignment);
    values_.clear();
    for (const MarkerField& field : type_->fields) {
        if (field.bytes == 0) {
            values_.push_back({.text = string()});
        } else {
            align(field.bytes, alignment);
            values_.push_back({number(field.bytes, field.isSigned, field.networkOrder)});
        }
    }
}

bool EventScanner::next() {
    if (offset_ == header_.usedBytes && !overran_)
        return false;
    const std::optional<std::size_t> size = readEventHeader();
    if (type_ != nullptr) {
        std::size_t largest = 1;
        for (const MarkerField& field : type_->fields)
            largest = std::max<std::size_t>(largest, field.bytes);
        align(largest, type_->alignment.value_or(header_.alignment));
        const std::size_t begin = offset_;
        readPayload();
        if (size)
            offset_ = std::max(offset_, begin + *size);
        overran_ |= offset_ > data_.size();
    }
    // A tracer that crashed never wrote the end.
    const bool isLate = header_.endCycles > header_.beginCycles && cycles_ > header_.endCycles &&
                        cycles_ - header_.endCycles > clockWrap / 2;
    if (overran_)
        ending_ = data_.size() < header_.usedBytes ? Ending::Cut : Ending::Damaged;
    else if (type_ == nullptr || isLate || (zeroHeaders_ > 1 && cycles_ != header_.beginCycles))
        ending_ = Ending::Damaged;
    return ending_ == Ending::Whole;
}

} // namespace weft::ltt
