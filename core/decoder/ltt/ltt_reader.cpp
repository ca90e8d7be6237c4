#include "core/decoder/ltt/ltt_reader.hpp"

#include "core/base/errors.hpp"
#include "core/decoder/drops.hpp"
#include "core/decoder/ltt/sub_buffer.hpp"
#include "core/import/child_process.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"
#include "core/import/ltt_files.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <deque>

namespace weft {

namespace fs = std::filesystem;
using namespace ltt;

namespace {

constexpr const char* metadataChannel = "metadata";

struct StreamFile {
    LttFile file;
    std::string channel;
    std::uint32_t cpu = 0;
};

class LttStream final : public StreamReader {
public:
    LttStream(const LttFile& file, const ChannelMarkers& markers) : file_(file), markers_(markers) {}

    bool read(StreamWriter& writer) override {
        if (offset_ >= file_.bytes.size()) {
            if (!gaps_.isOpen() && reached_)
                writer.addMarker(*reached_, Marker::StreamEnds);
            gaps_.close({}, writer);
            return false;
        }
        const std::string_view rest = file_.bytes.substr(offset_);
        const std::optional<SubBufferHeader> header = SubBufferHeader::parse(rest);
        const EventScanner::Ending ending =
            header ? readSubBuffer(*header, rest, writer) : EventScanner::Ending::Damaged;
        if (ending == EventScanner::Ending::Whole) {
            offset_ += header->size;
            return true;
        }
        writer.retract();
        const bool isCut = ending == EventScanner::Ending::Cut || rest.size() < SubBufferHeader::bytes;
        gaps_.breakOff(file_.path, isCut ? Gaps::cutShort : Gaps::damaged, reached_, writer);
        offset_ = isCut ? file_.bytes.size() : SubBufferHeader::find(file_.bytes, offset_ + 1);
        return true;
    }

private:
    EventScanner::Ending readSubBuffer(const SubBufferHeader& header, std::string_view data, StreamWriter& writer) {
        const Timestamp begin = header.timeAt(header.beginCycles);
        if (!reached_)
            writer.addMarker(begin, Marker::StreamBegins);
        gaps_.markResumption(begin, writer);

        std::optional<Drops> drops;
        if (header.lostEvents != lostEvents_ || header.corruptSubBuffers != corruptSubBuffers_)
            drops.emplace(header.lostEvents - lostEvents_, measure(header, data),
                          gaps_.isOpen() ? std::nullopt : reached_, begin, writer);

        EventScanner scanner(header, data, markers_);
        Timestamp last = begin;
        for (std::size_t offset = scanner.bytesRead(); scanner.next(); offset = scanner.bytesRead()) {
            last = std::max(last, scanner.time());
            if (drops)
                drops->beforeEvent(last, header.usedBytes - offset, writer);
            std::uint64_t* slot = writer.addEvent(last, scanner.type().typeIndex);
            for (const FieldValue& value : scanner.values())
                *slot++ = value.text.data() != nullptr ? writer.text(value.text) : value.number;
        }
        if (scanner.ending() == EventScanner::Ending::Damaged)
            return scanner.ending();

        gaps_.close(begin, writer);
        reached_ =
            scanner.ending() == EventScanner::Ending::Cut ? last : std::max(last, header.timeAt(header.endCycles));
        lostEvents_ = header.lostEvents;
        corruptSubBuffers_ = header.corruptSubBuffers;
        if (drops)
            drops->endPacket(*reached_, writer);
        writer.commit();
        return scanner.ending();
    }

    Drops::Sizes measure(const SubBufferHeader& header, std::string_view data) {
        // An event that follows a pause has the whole clock in its header.
        constexpr std::size_t longerHeaderBytes = 16;
        EventScanner scanner(header, data, markers_);
        for (std::size_t offset = scanner.bytesRead(); scanner.next(); offset = scanner.bytesRead())
            largestEvent_ = std::max(largestEvent_, scanner.bytesRead() - offset + longerHeaderBytes);
        return {header.size - header.usedBytes, largestEvent_};
    }

    const LttFile& file_;
    const ChannelMarkers& markers_;
    Gaps gaps_;
    std::size_t offset_ = 0;
    std::optional<Timestamp> reached_;
    std::size_t largestEvent_ = 0;
    std::uint32_t lostEvents_ = 0;
    std::uint32_t corruptSubBuffers_ = 0;
};

template <class Visit>
void forEachSubBuffer(std::string_view file, const Visit& visit) {
    for (std::size_t offset = 0; (offset = SubBufferHeader::find(file, offset)) < file.size(); keepAlive()) {
        const SubBufferHeader header = SubBufferHeader::parse(file.substr(offset)).value();
        visit(header, file.substr(offset));
        offset += header.size;
    }
}

/// What the metadata channel says of a marker, in two records that can come in either order.
struct Declaration {
    std::optional<std::uint16_t> id;
    std::optional<std::string> format;
    TypeSizes sizes;
    std::optional<std::uint8_t> alignment;
};

/// By channel and name.
using Declarations = std::map<std::pair<std::string, std::string>, Declaration>;

const Declarations& builtInDeclarations() {
    static const Declarations declarations{
        {{metadataChannel, "core_marker_id"},
         {0, "channel %s name %s event_id %hu int #1u%u long #1u%u pointer #1u%u size_t #1u%u alignment #1u%u"}},
        {{metadataChannel, "core_marker_format"}, {1, "channel %s name %s format %s"}},
    };
    return declarations;
}

void addDeclaration(const std::vector<FieldValue>& values, Declarations& declarations) {
    if (values[0].text == metadataChannel)
        return;
    Declaration& declaration = declarations[{std::string(values[0].text), std::string(values[1].text)}];
    if (values.size() == 3) {
        declaration.format = values[2].text;
        return;
    }
    const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(values[index].number); };
    for (std::size_t size = 3; size <= 6; ++size)
        if (byte(size) == 0 || byte(size) > 8)
            return;
    declaration.id = values[2].number;
    declaration.sizes = {byte(3), byte(4), byte(5), byte(6)};
    declaration.alignment = byte(7);
}

/// Throws if a file's first bytes name a format that cannot be read.
void refuseOtherVersions(const fs::path& folder, const LttFile& file) {
    // Where the magic number lies, and how far behind it the version does.
    for (const auto& [magic, distance] : {std::pair(16U, 4U), {40U, 17U}, {56U, 17U}, {72U, 17U}}) {
        if (!hasLttMagicAt(file.bytes, magic) || file.bytes.size() < magic + distance + 2)
            continue;
        const auto major = static_cast<std::uint8_t>(file.bytes[magic + distance]);
        const auto minor = static_cast<std::uint8_t>(file.bytes[magic + distance + 1]);
        if (major != 2 || minor < 3 || minor > 6)
            throw OpenError(
                fmt::format("{} is in LTTng's trace format {}.{}, and only the formats from 2.3 to 2.6 can be read.",
                            folder.native(), major, minor));
    }
}

class LttTrace final : public TraceReader {
public:
    LttTrace(const fs::path& folder, std::span<const LttFile> files, std::deque<MappedFile> mappings = {})
        : mappings_(std::move(mappings)) {
        description_ = {.path = folder, .reportsLosses = true};
        selectStreams(files);
        const Declarations declarations = readMetadata();
        if (description_.format.empty()) {
            for (const LttFile& file : files)
                refuseOtherVersions(folder, file);
            for (const StreamFile& stream : unreadable_)
                if (stream.channel == metadataChannel && !stream.file.failure.empty())
                    throw OpenError(stream.file.failure);
            throw OpenError(fmt::format("{} is missing or damaged, and the trace's events cannot be read without it.",
                                        (folder / lttMetadataName).native()));
        }
        declare(declarations);
        describeStreams();
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t stream) override {
        return std::make_unique<LttStream>(streams_[stream].file, markers_[streams_[stream].channel]);
    }

private:
    void selectStreams(std::span<const LttFile> files) {
        static const RE2 pattern(R"((?:flight-)?(.+)_(\d+))", RE2::Latin1);
        for (const LttFile& file : files) {
            StreamFile stream{file};
            if (!RE2::FullMatch(file.path.filename().native(), pattern, &stream.channel, &stream.cpu) ||
                stream.cpu >= limits::cpus)
                continue;
            if (SubBufferHeader::find(file.bytes, 0) < file.bytes.size())
                streams_.push_back(std::move(stream));
            else
                unreadable_.push_back(std::move(stream));
        }
        // Of two events at one time, a declaration comes before its first use.
        std::ranges::stable_sort(streams_, {}, [](const StreamFile& stream) {
            return std::tuple(stream.channel != metadataChannel, stream.channel, stream.cpu);
        });
    }

    Declarations readMetadata() {
        Declarations declarations = builtInDeclarations();
        ChannelMarkers builtIn;
        for (const auto& [name, declaration] : declarations)
            builtIn[*declaration.id] = {.fields = parseMarkerFormat(*declaration.format, {})};
        for (const StreamFile& stream : streams_) {
            if (stream.channel != metadataChannel)
                continue;
            forEachSubBuffer(stream.file.bytes, [&](const SubBufferHeader& header, std::string_view data) {
                if (description_.format.empty())
                    describeTracer(header);
                for (EventScanner scanner(header, data, builtIn); scanner.next();)
                    addDeclaration(scanner.values(), declarations);
            });
        }
        return declarations;
    }

    void describeTracer(const SubBufferHeader& header) {
        description_.format = fmt::format("LTTng 0.x, format {}.{}", header.major, header.minor);
        description_.environment = {
            {"tracer_name", "ltt"},
            {"domain", "kernel"},
            {"architecture_bit_width", std::to_string(8 * header.pointerBytes)},
            {"clock_frequency", std::to_string(header.frequency / header.frequencyScale)},
            {"start_unix_time", fmt::format("{}.{:06}", header.startSeconds, header.startMicroseconds)},
        };
    }

    std::uint32_t channelIndex(const std::string& name) {
        std::vector<std::string>& channels = description_.channels;
        const auto index = static_cast<std::uint32_t>(std::ranges::find(channels, name) - channels.begin());
        if (index == channels.size())
            channels.push_back(name);
        return index;
    }

    void declare(const Declarations& declarations) {
        for (const auto& [name, declaration] : declarations) {
            if (!declaration.id || !declaration.format)
                continue;
            MarkerType marker{static_cast<std::uint32_t>(description_.types.size()),
                              parseMarkerFormat(*declaration.format, declaration.sizes), declaration.alignment};
            EventType type{.name = name.first + '.' + name.second, .channel = channelIndex(name.first)};
            for (const MarkerField& field : marker.fields) {
                const FieldKind number = field.isSigned ? FieldKind::Signed : FieldKind::Unsigned;
                type.fields.push_back({.name = field.name,
                                       .kind = field.bytes == 0 ? FieldKind::Text : number,
                                       .hexadecimal = field.hexadecimal});
            }
            if (markers_[name.first].try_emplace(*declaration.id, std::move(marker)).second)
                description_.types.push_back(std::move(type));
        }
    }

    void describeStreams() {
        for (const StreamFile& stream : streams_) {
            std::optional<TimeRange> range;
            forEachSubBuffer(stream.file.bytes, [&](const SubBufferHeader& header, std::string_view) {
                const Timestamp begin = range ? range->begin : header.timeAt(header.beginCycles);
                range = {begin, std::max(begin, header.timeAt(header.endCycles))};
            });
            description_.streams.push_back(
                {stream.file.path, channelIndex(stream.channel), stream.cpu, stream.file.bytes.size(), range});
        }
        // Any other file with such a name is somebody's note.
        for (const StreamFile& stream : unreadable_) {
            const bool isStream = markers_.contains(stream.channel);
            if (!stream.file.failure.empty())
                problems_.push_back(stream.file.failure);
            else if (isStream && !stream.file.bytes.empty())
                problems_.push_back(describeGap(stream.file.path, "holds no sub-buffer that can be read", {}));
            if (isStream)
                describeSilentStream(stream);
        }
    }

    void describeSilentStream(const StreamFile& stream) {
        const auto isSame = [&](const StreamFile& other) {
            return other.channel == stream.channel && other.cpu == stream.cpu;
        };
        if (std::ranges::any_of(streams_, isSame))
            return;
        streams_.push_back({{stream.file.path}, stream.channel, stream.cpu});
        description_.streams.push_back({stream.file.path, channelIndex(stream.channel), stream.cpu});
    }

    std::deque<MappedFile> mappings_;
    std::vector<StreamFile> streams_;
    std::vector<StreamFile> unreadable_;
    std::map<std::string, ChannelMarkers> markers_;
};

} // namespace

std::unique_ptr<TraceReader> openLtt(const TraceLocation& location) {
    std::deque<MappedFile> mappings;
    std::vector<LttFile> files;
    files.reserve(location.files.size());
    for (const fs::path& path : location.files) {
        try {
            files.push_back({path, mappings.emplace_back(path).bytes()});
        } catch (const OpenError& error) {
            files.push_back({.path = path, .failure = error.what()});
        }
    }
    return std::make_unique<LttTrace>(location.path, files, std::move(mappings));
}

std::unique_ptr<TraceReader> openLtt(const fs::path& folder, std::span<const LttFile> files) {
    return std::make_unique<LttTrace>(folder, files);
}

} // namespace weft
