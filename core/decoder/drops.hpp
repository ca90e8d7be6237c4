#pragma once

#include "core/decoder/stream_writer.hpp"

namespace weft {

/// Marks where the events that a packet counts as dropped can lie.
///
/// LTTng drops an event that does not fit into the rest of its packet while no other packet is free. Smaller events
/// may still fit, so drops can follow every event that leaves less room than the largest one needs. And once a packet
/// has been closed, by an event that fills it exactly or by a flush, they fall between it and the next.
class Drops {
public:
    /// In bytes.
    struct Sizes {
        /// What was left of the packet after its last event.
        std::uint64_t room = 0;
        std::uint64_t largestEvent = 0;
    };

    /// Call it before the packet's events. `before` is where the stream had come to, if it has begun.
    /// Without sizes, as from other tracers, no event is taken to have followed a drop within the packet.
    Drops(std::uint64_t count, std::optional<Sizes> sizes, std::optional<Timestamp> before, Timestamp begin,
          StreamWriter& writer);

    /// Whether drops can follow an event after which the packet has this many bytes of events.
    bool canFollow(std::uint64_t laterBytes) const;
    void noteEventSize(std::uint64_t bytes);

    /// Call it before each event is written, with the size of that event and all later ones.
    /// That is unknown in a packet that breaks off.
    void beforeEvent(Timestamp time, std::optional<std::uint64_t> bytesFromHere, StreamWriter& writer);
    void endPacket(Timestamp end, StreamWriter& writer);

private:
    std::uint64_t unmarked_;
    std::optional<Sizes> sizes_;
    Timestamp last_;
    /// The sizes explain no drop, so what was dropped is larger than any known event, and can be anywhere.
    bool coversPacket_ = false;
};

} // namespace weft
