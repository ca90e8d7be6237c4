#pragma once

#include "core/decoder/ctf/event_layout.hpp"
#include "core/decoder/ctf/library.hpp"
#include "core/decoder/ctf/lttng_packets.hpp"
#include "core/decoder/drops.hpp"
#include "core/decoder/gaps.hpp"

#include <deque>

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
    /// The pass fails after this many events of a packet.
    std::optional<std::uint64_t> eventLimit;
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
    explicit PacketReader(std::vector<std::filesystem::path> files) : headers_(std::move(files)) {}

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
    /// Whether the packet that was last read states no times, as when a stream is nothing but events.
    bool packetIsBare() const { return !packet_.begin; }
    /// How many of its events came before the fault.
    std::uint64_t eventsBeforeFault() const { return packet_.events - (packet_.lastEventLeapt ? 1 : 0); }
    std::uint64_t packetsRead() const { return packetsRead_; }

private:
    struct Packet {
        std::optional<Timestamp> begin;
        std::optional<std::uint64_t> beginCycles;
        std::optional<Timestamp> end;
        std::optional<TimeRange> missingPackets;
        /// The same for the first packet of a pass.
        std::optional<TimeRange> packetsBeforeSeam;
        /// 0 if the tracer did not count them.
        std::optional<std::uint64_t> discardedEvents;
        std::optional<Drops> drops;
        std::uint64_t events = 0;
        Timestamp lastEvent = Timestamp::min();
        Timestamp lastButOne = Timestamp::min();
        /// Its time fits neither the event before nor the one after.
        bool lastEventLeapt = false;
        bool isRepeat = false;
    };

    struct HeldEvent {
        Handle<const bt_message, bt_message_put_ref> message;
        Timestamp time;
        std::uint64_t bytes = 0;
    };

    /// Whether all of the packet has been read.
    enum class Ending : bool { Broken, Whole };

    PacketResult readMessages(PacketSource& source, StreamWriter& writer);
    void noteDiscarded(const bt_message* message, const PacketSource& source);
    void noteSeam();
    void beginPacket(const bt_message* message, PacketSource& source, StreamWriter& writer);
    void markBeginning(StreamWriter& writer);
    PacketResult addEvent(const bt_message* message, EventLayouts& layouts, StreamWriter& writer);
    bool hold(const bt_message* message, Timestamp time, EventLayouts& layouts, StreamWriter& writer);
    bool writeFirstHeld(Ending ending, EventLayouts& layouts, StreamWriter& writer);
    bool writeAllHeld(Ending ending, PacketSource& source, StreamWriter& writer);
    PacketResult endPacket(const bt_message* message, PacketSource& source, StreamWriter& writer);
    void accept(StreamWriter& writer);

    LttngPackets headers_;
    Packet packet_;
    /// In a packet with drops, the latest events wait until it is clear whether they are among its last.
    std::deque<HeldEvent> held_;
    std::uint64_t heldBytes_ = 0;
    std::uint64_t largestEvent_ = 0;
    const bt_stream_class* channel_ = nullptr;
    bool hasClock_ = false;

    std::uint64_t packetsRead_ = 0;
    bool begun_ = false;
    bool statesItsEnd_ = false;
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
