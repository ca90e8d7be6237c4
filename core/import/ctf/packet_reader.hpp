#pragma once

#include "core/import/ctf/event_layout.hpp"
#include "core/import/ctf/library.hpp"
#include "core/import/decoder/gaps.hpp"

namespace weft::ctf {

/// One pass over packets, in one graph.
struct PacketSource {
    std::unique_ptr<MessageCursor> cursor;
    /// The graph's, made when it is first needed.
    std::optional<EventLayouts>* layouts = nullptr;
    /// The first packet of a pass has none before it, so the library takes all earlier losses for new ones.
    bool atFirstPacket = true;
    /// To avoid that, a pass can begin with the last packet of the pass before.
    bool overlaps = false;
};

enum class PacketResult : std::uint8_t {
    Read,
    /// There are no more.
    End,
    /// The library failed. If the file is cut here, the events that were written are sound.
    Failed,
    /// The library made events of what cannot be events.
    Implausible,
    /// The library made events of zeros.
    Zeros,
    FieldTooLarge,
};

/// Writes the packets of one stream, with the markers between them. They may come from several passes.
class PacketReader {
public:
    /// After any result but Read and End, the caller must keep() the packet or retract it from the writer.
    /// If it is then read again, no event comes twice.
    PacketResult read(PacketSource& source, StreamWriter& writer);
    /// Takes what there was of the packet for all of it.
    void keep(StreamWriter& writer);

    /// From here on, packets that were read before are passed over.
    void expectRepeats() { skipsRepeats_ = true; }
    /// Events are missing from here to the next packet that is read.
    void breakOff(const std::filesystem::path& file, std::string_view trouble, StreamWriter& writer);
    /// The packets that the numbers show to be missing before the one that was last read.
    std::optional<TimeRange> missingPackets() const { return packet_.missingPackets; }
    void endStream(StreamWriter& writer);

    /// Whether the last result came before a second event of the packet.
    bool failedAtOnce() const { return packet_.events <= 1; }
    std::uint64_t packetsRead() const { return packetsRead_; }

private:
    struct Packet {
        std::optional<Timestamp> begin;
        std::optional<Timestamp> end;
        std::optional<TimeRange> missingPackets;
        /// 0 if the tracer did not count them.
        std::optional<std::uint64_t> discardedEvents;
        std::uint64_t events = 0;
        Timestamp lastEvent = Timestamp::min();
        bool isRepeat = false;
    };

    void noteDiscarded(const bt_message* message, const PacketSource& source);
    void beginPacket(const bt_message* message, PacketSource& source, StreamWriter& writer);
    void markBeginning(StreamWriter& writer);
    PacketResult addEvent(const bt_message* message, EventLayouts& layouts, StreamWriter& writer);
    PacketResult endPacket(const bt_message* message, StreamWriter& writer);
    void accept(StreamWriter& writer);

    Packet packet_;
    const bt_stream_class* channel_ = nullptr;
    bool hasClock_ = false;

    std::uint64_t packetsRead_ = 0;
    bool begun_ = false;
    bool endIsKnown_ = false;
    std::optional<Timestamp> reached_;
    /// Of the last packet with events.
    std::optional<Timestamp> lastBegin_;
    Timestamp lastEvent_ = Timestamp::min();
    bool skipsRepeats_ = false;
    /// Of a packet that was too large to hold back as a whole.
    std::uint64_t eventsCommitted_ = 0;
    Gaps gaps_;
};

} // namespace weft::ctf
