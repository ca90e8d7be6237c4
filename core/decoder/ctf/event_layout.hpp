#pragma once

#include "core/decoder/ctf/field_json.hpp"
#include "core/decoder/stream_writer.hpp"

#include <babeltrace2/babeltrace.h>

namespace weft::ctf {

/// The event types of a trace, and for each the shortest way from the library's fields to a block's.
/// Every graph that is made from the same metadata gives the same types in the same order.
class EventLayouts {
public:
    explicit EventLayouts(const bt_trace_class* trace);

    /// Throws OpenError if fields are nested beyond the limit.
    static std::vector<EventType> describeTypes(const bt_trace_class* trace);

    /// Returns false if a field is larger than the limit.
    bool write(const bt_event* event, Timestamp time, StreamWriter& writer);

    enum class Access : std::uint8_t { Unsigned, Signed, Text, Words, Boolean, Bits, Single, Double, Json };

    struct Member {
        std::uint32_t index = 0;
        Access access = Access::Json;
        /// For Words: how many members from `index` on hold the text.
        std::uint8_t words = 0;
    };

    /// The members that are taken from one of an event's structures.
    struct Part {
        const bt_field* (*borrow)(const bt_event*) = nullptr;
        std::vector<Member> members;
    };

private:
    struct Layout {
        std::uint32_t typeIndex = 0;
        std::vector<Part> parts;
    };

    absl::flat_hash_map<const bt_event_class*, Layout> layouts_;
    FieldJson json_;
};

/// A channel is a stream class. They go by id, since the order of version 2.1 differs from graph to graph.
std::vector<const bt_stream_class*> channelsOf(const bt_trace_class* trace);
std::uint32_t channelOf(const bt_stream_class* streamClass);

/// Nothing if the packet names no CPU, or one beyond the limit.
std::optional<std::uint32_t> cpuOf(const bt_packet* packet);

} // namespace weft::ctf
