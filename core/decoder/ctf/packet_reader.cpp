#include "core/decoder/ctf/packet_reader.hpp"

#include "core/decoder/ctf/event_size.hpp"
#include "core/import/child_process.hpp"

#include <utility>

namespace weft::ctf {

using namespace std::chrono_literals;

namespace {

/// Tracers are known to misplace the times of packets a little. Garbage misses by a wrap of the clock's low bits.
constexpr Duration slack = 20ms;
/// The fewest bits of the clock that LTTng gives an event.
constexpr std::uint64_t lowClockBits = (1 << 27) - 1;
constexpr std::uint64_t eventsPerSignOfLife = 1 << 14;
constexpr std::uint64_t mostEventsHeld = 1 << 20;

bool isWellAfter(Timestamp time, Timestamp other) {
    return time > other && static_cast<std::uint64_t>(toNs(time)) - static_cast<std::uint64_t>(toNs(other)) >
                               static_cast<std::uint64_t>(slack.count());
}

} // namespace

PacketResult PacketReader::read(PacketSource& source, StreamWriter& writer) {
    keepAlive();
    packet_ = {};
    const PacketResult result = readMessages(source, writer);
    return writeAllHeld(Ending::Broken, source, writer) ? result : PacketResult::FieldTooLarge;
}

PacketResult PacketReader::readMessages(PacketSource& source, StreamWriter& writer) {
    while (const bt_message* message = source.cursor->next()) {
        switch (bt_message_get_type(message)) {
        case BT_MESSAGE_TYPE_EVENT:
            if (packet_.events == source.eventLimit) [[unlikely]]
                return PacketResult::Failed;
            if (const PacketResult result = addEvent(message, **source.layouts, writer); result != PacketResult::Read)
                return result;
            break;
        case BT_MESSAGE_TYPE_STREAM_BEGINNING:
            channel_ = bt_stream_borrow_class_const(bt_message_stream_beginning_borrow_stream_const(message));
            hasClock_ = bt_stream_class_borrow_default_clock_class_const(channel_) != nullptr;
            if (!*source.layouts)
                source.layouts->emplace(bt_stream_class_borrow_trace_class_const(channel_));
            break;
        case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        case BT_MESSAGE_TYPE_DISCARDED_PACKETS: noteDiscarded(message, source); break;
        case BT_MESSAGE_TYPE_PACKET_BEGINNING: beginPacket(message, source, writer); break;
        case BT_MESSAGE_TYPE_PACKET_END: return endPacket(message, source, writer);
        default: break;
        }
    }
    return source.cursor->failed() ? PacketResult::Failed : PacketResult::End;
}

void PacketReader::noteDiscarded(const bt_message* message, const PacketSource& source) {
    if (source.atFirstPacket && packetsRead_ > 0)
        return;
    if (bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
        std::uint64_t count = 0;
        const bool counted =
            bt_message_discarded_events_get_count(message, &count) == BT_PROPERTY_AVAILABILITY_AVAILABLE;
        // A counter that fell has wrapped, at a width that the library does not tell.
        packet_.discardedEvents = counted && static_cast<std::int64_t>(count) > 0 ? count : 0;
    } else if (bt_stream_class_discarded_packets_have_default_clock_snapshots(channel_) != BT_FALSE) {
        const auto begin = timeOf(bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message));
        const auto end = timeOf(bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(message));
        if (begin && end)
            packet_.missingPackets = {*begin, *end};
    } else {
        packet_.missingPackets = {lastEvent_, Timestamp::max()};
    }
}

/// Where a pass goes on from another, the library cannot compare the packets.
void PacketReader::noteSeam() {
    const auto facts = packet_.beginCycles ? headers_.find(*packet_.beginCycles) : std::nullopt;
    if (facts && facts->discardedEvents > 0)
        packet_.discardedEvents = facts->discardedEvents;
    if (facts && facts->packetsAreMissing && reached_ && packet_.begin && !gaps_.isOpen())
        packet_.packetsBeforeSeam = {*reached_, *packet_.begin};
}

void PacketReader::beginPacket(const bt_message* message, PacketSource& source, StreamWriter& writer) {
    const bool isFirst = std::exchange(source.atFirstPacket, false);
    const bool overlaps = isFirst && source.overlaps;
    if (bt_stream_class_packets_have_beginning_default_clock_snapshot(channel_) != BT_FALSE) {
        const bt_clock_snapshot* snapshot = bt_message_packet_beginning_borrow_default_clock_snapshot_const(message);
        packet_.begin = timeOf(snapshot);
        packet_.beginCycles = bt_clock_snapshot_get_value(snapshot);
    }
    if (isFirst && !overlaps && packetsRead_ > 0)
        noteSeam();
    writer.setCpu(cpuOf(bt_message_packet_beginning_borrow_packet_const(message)));
    packet_.isRepeat = overlaps || (skipsRepeats_ && packet_.begin && lastBegin_ && *packet_.begin <= *lastBegin_);
}

/// Called for a packet's first event, or at its end if it has none.
void PacketReader::markBeginning(StreamWriter& writer) {
    if (eventsCommitted_ > 0)
        return;
    const std::optional<TimeRange> missing =
        packet_.missingPackets ? packet_.missingPackets : packet_.packetsBeforeSeam;
    if (!begun_ && packet_.begin) {
        writer.addMarker(*packet_.begin, Marker::StreamBegins);
    } else if (gaps_.isOpen()) {
        gaps_.markResumption(packet_.begin.value_or(packet_.lastEvent), writer);
    } else if (begun_ && missing) {
        writer.addMarker(missing->begin, Marker::LossBegins);
        writer.addMarker(missing->end, Marker::LossEnds);
    }
    if (!packet_.discardedEvents)
        return;
    if (largestEvent_ == 0)
        largestEvent_ = leastBytesOfLargestType(channel_) + longerHeaderBytes;
    const auto facts = packet_.beginCycles ? headers_.find(*packet_.beginCycles) : std::nullopt;
    const Timestamp begin =
        packet_.begin.value_or(packet_.events > 0 ? packet_.lastEvent : reached_.value_or(Timestamp()));
    const auto sizes = facts ? std::optional(Drops::Sizes{facts->room, largestEvent_}) : std::nullopt;
    // What lies before the packet may have been marked just now.
    const std::optional<Timestamp> before = gaps_.isOpen() || missing ? std::nullopt : reached_;
    packet_.drops.emplace(*packet_.discardedEvents, sizes, before, begin, writer);
}

PacketResult PacketReader::addEvent(const bt_message* message, EventLayouts& layouts, StreamWriter& writer) {
    Timestamp time;
    if (hasClock_) {
        const bt_clock_snapshot* snapshot = bt_message_event_borrow_default_clock_snapshot_const(message);
        const std::optional<Timestamp> exact = timeOf(snapshot);
        if (!exact)
            return PacketResult::Implausible;
        time = *exact;
        if (time <= packet_.lastEvent) [[unlikely]] {
            const std::uint64_t cycles = bt_clock_snapshot_get_value(snapshot);
            if ((cycles & lowClockBits) == 0 && (cycles != 0 || time < packet_.lastEvent) && packet_.begin != time)
                return PacketResult::Zeros;
            if (isWellAfter(packet_.lastEvent, time)) {
                packet_.lastEventLeapt = packet_.events > 1 && time >= packet_.lastButOne;
                return PacketResult::Implausible;
            }
        }
    }
    packet_.lastButOne = std::exchange(packet_.lastEvent, time);
    if (packet_.events++ == 0) [[unlikely]] {
        packet_.isRepeat &= time <= lastEvent_;
        if (!packet_.isRepeat && isWellAfter(lastEvent_, time))
            return PacketResult::Implausible;
        if (!packet_.isRepeat)
            markBeginning(writer);
    }
    if (packet_.events % eventsPerSignOfLife == 0) [[unlikely]]
        keepAlive();
    if (packet_.isRepeat || packet_.events <= eventsCommitted_)
        return PacketResult::Read;

    if (packet_.drops ? !hold(message, time, layouts, writer)
                      : !layouts.write(bt_message_event_borrow_event_const(message), time, writer))
        return PacketResult::FieldTooLarge;
    if (packet_.events % mostEventsHeld == 0) [[unlikely]] {
        writer.commit();
        eventsCommitted_ = packet_.events - held_.size();
        reached_ = time;
    }
    return PacketResult::Read;
}

bool PacketReader::hold(const bt_message* message, Timestamp time, EventLayouts& layouts, StreamWriter& writer) {
    const std::uint64_t bytes = leastBytesOf(bt_message_event_borrow_event_const(message));
    largestEvent_ = std::max(largestEvent_, bytes + longerHeaderBytes);
    packet_.drops->noteEventSize(largestEvent_);
    bt_message_get_ref(message);
    held_.push_back({decltype(HeldEvent::message)(message), time, bytes});
    heldBytes_ += bytes;
    bool fits = true;
    while (!held_.empty() && !packet_.drops->canFollow(heldBytes_))
        fits &= writeFirstHeld(Ending::Whole, layouts, writer);
    return fits;
}

bool PacketReader::writeFirstHeld(Ending ending, EventLayouts& layouts, StreamWriter& writer) {
    const HeldEvent event = std::move(held_.front());
    held_.pop_front();
    packet_.drops->beforeEvent(event.time, ending == Ending::Whole ? std::optional(heldBytes_) : std::nullopt, writer);
    heldBytes_ -= event.bytes;
    return layouts.write(bt_message_event_borrow_event_const(event.message.get()), event.time, writer);
}

bool PacketReader::writeAllHeld(Ending ending, PacketSource& source, StreamWriter& writer) {
    bool fits = true;
    while (!held_.empty())
        fits &= writeFirstHeld(ending, **source.layouts, writer);
    return fits;
}

PacketResult PacketReader::endPacket(const bt_message* message, PacketSource& source, StreamWriter& writer) {
    if (!writeAllHeld(Ending::Whole, source, writer))
        return PacketResult::FieldTooLarge;
    statesItsEnd_ = bt_stream_class_packets_have_end_default_clock_snapshot(channel_) != BT_FALSE;
    if (statesItsEnd_)
        packet_.end = timeOf(bt_message_packet_end_borrow_default_clock_snapshot_const(message));
    // A tracer that crashed never wrote its last packet's end.
    if (packet_.end <= packet_.begin && packet_.events > 0)
        packet_.end.reset();
    if (packet_.end && isWellAfter(packet_.lastEvent, *packet_.end))
        return PacketResult::Implausible;
    accept(writer);
    return PacketResult::Read;
}

void PacketReader::accept(StreamWriter& writer) {
    ++packetsRead_;
    if (packet_.isRepeat)
        return;
    if (packet_.events == 0)
        markBeginning(writer);
    gaps_.close(packet_.begin, writer);
    begun_ = true;
    eventsCommitted_ = 0;

    if (packet_.events > 0) {
        lastBegin_ = packet_.begin;
        lastEvent_ = packet_.lastEvent;
    }
    if (packet_.end || packet_.events > 0)
        reached_ = std::max(packet_.end.value_or(lastEvent_), lastEvent_);
    if (packet_.drops)
        packet_.drops->endPacket(reached_.value_or(Timestamp()), writer);
    writer.commit();
}

void PacketReader::keep(StreamWriter& writer) {
    if (packet_.events > 0)
        accept(writer);
}

void PacketReader::breakOff(const std::filesystem::path& file, std::string_view trouble, StreamWriter& writer) {
    eventsCommitted_ = 0;
    gaps_.breakOff(file, trouble, reached_, writer);
}

void PacketReader::endStream(StreamWriter& writer) {
    if (!gaps_.isOpen() && reached_ && statesItsEnd_)
        writer.addMarker(*reached_, Marker::StreamEnds);
    gaps_.close({}, writer);
}

} // namespace weft::ctf
