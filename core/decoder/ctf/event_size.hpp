#pragma once

#include <babeltrace2/babeltrace.h>

#include <cstdint>

// The library does not tell how many bytes an event takes in its packet, but its fields come close.

namespace weft::ctf {

/// What LTTng's longest event header takes more than its shortest.
constexpr std::uint64_t longerHeaderBytes = 12;

/// With the shortest header, and without padding.
std::uint64_t leastBytesOf(const bt_event* event);
/// The same for the largest of a channel's event types, if its texts and sequences are empty.
std::uint64_t leastBytesOfLargestType(const bt_stream_class* channel);

} // namespace weft::ctf
