#include "core/decoder/ctf/salvage.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/import/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace weft::ctf {

namespace fs = std::filesystem;

namespace {

/// Zeros at the end of a file are space that was never written, unless they are few enough to be an event's own.
std::string_view withoutZeroTail(std::string_view bytes) {
    constexpr std::size_t longestOwn = 64;
    const std::size_t used = bytes.find_last_not_of('\0') + 1;
    return bytes.size() - used > longestOwn ? bytes.substr(0, used) : bytes;
}

std::string_view upToPacket(std::string_view bytes, std::span<const std::uint64_t> starts, std::size_t packet) {
    return packet < starts.size() ? bytes.substr(0, starts[packet]) : bytes;
}

/// A graph over one staged file.
struct OpenPass {
    explicit OpenPass(const StagedFolder& folder) : graph(folder.path()), source{graph.open(0), &layouts} {}

    Graph graph;
    std::optional<EventLayouts> layouts;
    PacketSource source;
};

} // namespace

class Salvager::FileReading {
public:
    FileReading(const Salvager& salvager, const StreamFile& file, PacketReader& reader, StreamWriter& writer)
        : salvager_(salvager), file_(file), mapped_(file.path), reader_(reader), writer_(writer),
          starts_(findPacketStarts(mapped_.bytes(), salvager.uuid_)) {}

    /// `allowance` is how many more bad packets are worth a new start.
    void readFrom(std::size_t packet, unsigned& allowance) {
        if ((packet == 0 && starts_.front() > 0) || packet >= starts_.size())
            breakOff(Gaps::damaged);
        for (; packet < starts_.size() && allowance > 0; --allowance) {
            const std::size_t first = packet;
            const PacketResult result = readUntilTrouble(packet);
            if (result == PacketResult::End)
                break;
            writer_.retract();
            // The trouble may have been in what lies between two packets, so this one gets a start of its own.
            if (packet > first && reader_.failedAtOnce()) {
                breakOff(Gaps::damaged);
                continue;
            }
            if (result == PacketResult::FieldTooLarge)
                breakOff("has a field that is larger than the limit of " + formatBytes(limits::fieldBytes));
            else
                breakOff(packet + 1 == starts_.size() ? readLastPacket(result) : Gaps::damaged);
            ++packet;
        }
        // All that looked like packets was sound, so the library's objection was to what follows them.
        if (file_.refused && !troubleFound_)
            breakOff(Gaps::damaged);
    }

private:
    void breakOff(std::string_view trouble) {
        troubleFound_ = true;
        reader_.breakOff(file_.path, trouble, writer_);
    }

    /// Copies a part of the file at a time, since any trouble makes the rest of a copy useless.
    PacketResult readUntilTrouble(std::size_t& packet) {
        constexpr std::uint64_t bytesPerCopy = 32'000'000;
        for (bool overlaps = false;; overlaps = true) {
            const auto beyond = std::ranges::upper_bound(starts_, starts_[packet] + bytesPerCopy);
            auto end = static_cast<std::size_t>(beyond - starts_.begin());
            const std::size_t first = packet - (overlaps ? 1 : 0);
            std::optional<Pass> pass = stagePackets(first, end);
            // For a stream without a clock the library ignores the index, and refuses a copy with any bad packet.
            while (!pass && end > packet + 1) {
                end = packet + (end - packet) / 2;
                pass = stagePackets(first, end);
            }
            if (!pass)
                return PacketResult::Failed;
            packet = first;
            const PacketResult result = readCopy(*pass, packet, overlaps);
            if (result != PacketResult::End || end == starts_.size())
                return result;
            packet = end;
        }
    }

    std::optional<Pass> stagePackets(std::size_t first, std::size_t end) const {
        return salvager_.stage(upToPacket(mapped_.bytes(), starts_, end),
                               std::span(starts_).subspan(first, end - first));
    }

    PacketResult readCopy(const Pass& pass, std::size_t& packet, bool overlaps) {
        OpenPass open(*pass.folder);
        open.source.overlaps = overlaps;
        for (;; ++packet) {
            const PacketResult result = reader_.read(open.source, writer_);
            if (result != PacketResult::Read)
                return result;
            // A packet whose first bytes are damaged is not found at all.
            if (const std::optional<TimeRange> gap = reader_.missingPackets(); gap && file_.refused) {
                troubleFound_ = true;
                writer_.addProblem(describeGap(file_.path, Gaps::damaged, gap->begin, gap->end));
            }
        }
    }

    std::optional<Pass> stageAlone(std::string_view packet) const {
        return salvager_.stage(packet, std::array<std::uint64_t, 1>{0});
    }

    std::uint64_t countEvents(std::string_view packet) const {
        const std::optional<Pass> pass = stageAlone(packet);
        if (!pass)
            return 0;
        const OpenPass open(*pass->folder);
        std::uint64_t events = 0;
        for (const bt_message* message = nullptr; (message = open.source.cursor->next()) != nullptr; keepAlive())
            events += bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT ? 1 : 0;
        return events;
    }

    bool lacksItsEnd(std::string_view packet) const {
        StagedFolder alone(salvager_.scratch_, salvager_.metadata_);
        alone.addCopy(packet);
        // Where packets do not state their size, it shows by more bytes making more events.
        return !tryOutline(alone, packet.size()) ||
               countEvents(std::string(packet).append(4096, '\0')) > countEvents(packet);
    }

    /// Keeps what can be trusted of it, and returns the trouble.
    std::string_view readLastPacket(PacketResult firstResult) {
        if (readCutPacket(firstResult))
            return Gaps::cutShort;
        // To leave out the one packet of a stream that is nothing but events would be to leave out all.
        if (starts_.size() == 1 && reader_.packetIsBare())
            keepFirstEvents(reader_.eventsBeforeFault());
        return Gaps::damaged;
    }

    void keepFirstEvents(std::uint64_t count) {
        const std::optional<Pass> pass = stagePackets(0, 1);
        if (!pass)
            return;
        OpenPass open(*pass->folder);
        open.source.eventLimit = count;
        if (reader_.read(open.source, writer_) == PacketResult::Failed)
            reader_.keep(writer_);
        writer_.retract();
    }

    /// Returns whether the last packet merely lacks its end, in which case its events have been kept.
    bool readCutPacket(PacketResult firstResult) {
        const std::string_view packet = mapped_.bytes().substr(starts_.back());
        if (firstResult != PacketResult::Zeros && !lacksItsEnd(packet))
            return false;
        const std::optional<Pass> pass = stageAlone(withoutZeroTail(packet));
        if (!pass)
            return true;
        OpenPass open(*pass->folder);
        const PacketResult result = reader_.read(open.source, writer_);
        if (result == PacketResult::Failed)
            reader_.keep(writer_);
        writer_.retract();
        return result == PacketResult::Failed || result == PacketResult::Read;
    }

    const Salvager& salvager_;
    const StreamFile& file_;
    MappedFile mapped_;
    PacketReader& reader_;
    StreamWriter& writer_;
    std::vector<std::uint64_t> starts_;
    bool troubleFound_ = false;
};

Salvager::Salvager(const CtfMetadata& metadata, fs::path scratch)
    : metadata_(withoutTracerName(metadata)), uuid_(metadata.uuid()), scratch_(std::move(scratch)) {}

std::optional<Salvager::Pass> Salvager::stage(std::string_view bytes,
                                              std::span<const std::uint64_t> packetStarts) const {
    auto folder = std::make_unique<StagedFolder>(scratch_, metadata_);
    folder->addCopy(bytes.substr(packetStarts.front()));
    std::vector<std::uint64_t> starts(packetStarts.begin(), packetStarts.end());
    for (std::uint64_t& start : starts)
        start -= packetStarts.front();
    folder->addIndex(starts);
    std::optional<Outline> found = tryOutline(*folder, bytes.size() - packetStarts.front());
    if (!found || found->streams.size() != 1)
        return std::nullopt;
    return Pass{std::move(folder), std::move(*found)};
}

std::optional<Outline> Salvager::probe(const fs::path& file) const {
    constexpr std::size_t attempts = 4;
    const MappedFile mapped(file);
    const std::vector<std::uint64_t> starts = findPacketStarts(mapped.bytes(), uuid_);
    for (std::size_t packet = 0; packet < std::min(starts.size(), attempts); ++packet)
        if (std::optional<Pass> pass = stage(upToPacket(mapped.bytes(), starts, packet + 1), {&starts[packet], 1}))
            return std::move(pass->outline);
    return std::nullopt;
}

void Salvager::readRest(std::vector<StreamFile> files, PacketReader& reader, StreamWriter& writer) const {
    unsigned allowance = limits::damagedPacketsPerStream;
    if (files.size() == 1) {
        FileReading(*this, files.front(), reader, writer).readFrom(reader.packetsRead(), allowance);
        return;
    }
    // Names do not give the order: a tracer that rotates through a few files begins again with the first.
    std::map<fs::path, std::optional<Timestamp>> begins;
    for (const StreamFile& file : files)
        if (const std::optional<Outline> found = probe(file.path))
            begins[file.path] = found->streams.front().begin;
    std::ranges::stable_sort(files, {}, [&](const StreamFile& file) { return begins[file.path]; });
    reader.expectRepeats();
    for (const StreamFile& file : files)
        FileReading(*this, file, reader, writer).readFrom(0, allowance);
}

} // namespace weft::ctf
