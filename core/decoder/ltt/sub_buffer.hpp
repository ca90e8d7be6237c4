#pragma once

#include "core/base/time.hpp"
#include "core/decoder/ltt/marker_format.hpp"

#include <absl/container/flat_hash_map.h>

#include <optional>

// A file of LTTng 0.x is a run of sub-buffers, each a header, events and padding.

namespace weft::ltt {

struct SubBufferHeader {
    static constexpr std::size_t bytes = 68;

    std::uint64_t beginCycles = 0;
    std::uint64_t endCycles = 0;
    bool bigEndian = false;
    unsigned major = 0;
    unsigned minor = 0;
    unsigned pointerBytes = 0;
    std::uint8_t alignment = 0;
    std::uint64_t startSeconds = 0;
    std::uint64_t startMicroseconds = 0;
    std::uint64_t frequency = 0;
    std::uint32_t frequencyScale = 0;
    /// With this header.
    std::uint32_t usedBytes = 0;
    std::uint32_t size = 0;
    /// Both count from the beginning of the file.
    std::uint32_t lostEvents = 0;
    std::uint32_t corruptSubBuffers = 0;

    /// Nothing unless `data` begins with a sound header of a format from 2.3 to 2.6.
    static std::optional<SubBufferHeader> parse(std::string_view data);
    /// The offset of the first sound header at or after `offset`, or the size of the file.
    static std::size_t find(std::string_view file, std::size_t offset);

    Timestamp timeAt(std::uint64_t cycles) const;
};

struct MarkerType {
    std::uint32_t typeIndex = 0;
    std::vector<MarkerField> fields;
    /// That of its payload. If it has none of its own, the sub-buffer's holds.
    std::optional<std::uint8_t> alignment;
};

/// By event id.
using ChannelMarkers = absl::flat_hash_map<std::uint16_t, MarkerType>;

struct FieldValue {
    std::uint64_t number = 0;
    std::string_view text;
};

/// Steps through the events of one sub-buffer.
class EventScanner {
public:
    enum class Ending : std::uint8_t { Whole, Cut, Damaged };

    /// `data` begins with the header and may end anywhere.
    EventScanner(const SubBufferHeader& header, std::string_view data, const ChannelMarkers& markers);

    /// Returns false when there is no further event.
    bool next();
    Ending ending() const { return ending_; }

    /// From the beginning of the header to the end of the current event.
    std::size_t bytesRead() const { return offset_; }
    const MarkerType& type() const { return *type_; }
    Timestamp time() const { return header_.timeAt(cycles_); }
    const std::vector<FieldValue>& values() const { return values_; }

private:
    void align(std::size_t size, std::uint8_t alignment);
    std::uint64_t number(std::size_t size, bool isSigned = false, bool networkOrder = false);
    std::string_view string();
    std::optional<std::size_t> readEventHeader();
    void readPayload();

    const SubBufferHeader& header_;
    std::string_view data_;
    const ChannelMarkers& markers_;
    std::size_t offset_ = SubBufferHeader::bytes;
    std::uint64_t cycles_;
    bool overran_ = false;
    unsigned zeroHeaders_ = 0;
    Ending ending_ = Ending::Whole;
    const MarkerType* type_ = nullptr;
    std::vector<FieldValue> values_;
};

} // namespace weft::ltt
