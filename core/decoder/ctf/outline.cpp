#include "core/decoder/ctf/outline.hpp"

#include "core/decoder/ctf/event_layout.hpp"
#include "core/decoder/ctf/library.hpp"
#include "core/import/limits.hpp"
#include "core/store/serialize.hpp"

#include <fmt/format.h>

namespace weft::ctf {

namespace {

std::string identityOf(const bt_clock_class* clock) {
#ifdef WEFT_READS_CTF2
    const char* uid = bt_clock_class_get_uid(clock);
    return uid != nullptr ? uid : "";
#else
    const bt_uuid uuid = bt_clock_class_get_uuid(clock);
    std::string text;
    for (int index = 0; uuid != nullptr && index < 16; ++index)
        text += fmt::format("{}{:02x}", index >= 4 && index <= 10 && index % 2 == 0 ? "-" : "", uuid[index]);
    return text;
#endif
}

TraceDescription describe(const bt_trace* trace) {
    const bt_trace_class* traceClass = bt_trace_borrow_class_const(trace);
    TraceDescription description{.types = EventLayouts::describeTypes(traceClass)};
    for (std::uint64_t index = 0; index < bt_trace_get_environment_entry_count(trace); ++index) {
        const char* key = nullptr;
        const bt_value* value = nullptr;
        bt_trace_borrow_environment_entry_by_index_const(trace, index, &key, &value);
        description.environment[key] = bt_value_is_string(value) != BT_FALSE
                                           ? bt_value_string_get(value)
                                           : std::to_string(bt_value_integer_signed_get(value));
    }
    // perf's converter declares a counter of lost events, and never counts.
    const auto tracer = description.environment.find("tracer_name");
    description.reportsLosses = tracer == description.environment.end() || tracer->second != "perf";
    for (const bt_stream_class* channel : channelsOf(traceClass)) {
        description.channels.push_back(std::to_string(bt_stream_class_get_id(channel)));
        if (const bt_clock_class* clock = bt_stream_class_borrow_default_clock_class_const(channel)) {
            description.clockIdentity = identityOf(clock);
            description.clockIsWallTime = bt_clock_class_origin_is_unix_epoch(clock) != BT_FALSE;
        }
    }
    return description;
}

std::string outlineHere(const std::filesystem::path& folder) {
    // Taking the graph apart would only cost time: this process ends next.
    static const Graph graph(folder);
    TraceDescription description;
    std::vector<OutlinedStream> streams;
    for (const std::string& port : graph.ports()) {
        keepAlive();
        const std::unique_ptr<MessageCursor> cursor = graph.open(streams.size());
        const bt_message* message = cursor->next();
        if (message == nullptr)
            throw OpenError("a stream's first packet cannot be read");
        const bt_stream* stream = bt_message_stream_beginning_borrow_stream_const(message);
        const bt_stream_class* channel = bt_stream_borrow_class_const(stream);
        if (streams.empty())
            description = describe(bt_stream_borrow_trace_const(stream));
        const std::string file = bt_stream_get_name(stream);
        OutlinedStream found{.portName = port,
                             .file = StagedFolder::numberOf(file),
                             .channel = channelOf(channel),
                             .id = port.ends_with(file) ? std::nullopt : std::optional(bt_stream_get_id(stream))};

        while (message != nullptr && bt_message_get_type(message) != BT_MESSAGE_TYPE_PACKET_BEGINNING)
            message = cursor->next();
        if (message == nullptr)
            throw OpenError("a stream's first packet cannot be read");
        found.cpu = cpuOf(bt_message_packet_beginning_borrow_packet_const(message));
        if (bt_stream_class_packets_have_beginning_default_clock_snapshot(channel) != BT_FALSE)
            found.begin = timeOf(bt_message_packet_beginning_borrow_default_clock_snapshot_const(message));
        streams.push_back(std::move(found));
    }
    return toBytes(description, streams);
}

} // namespace

Outline outline(const StagedFolder& folder, std::uint64_t bytes, Ranges ranges) {
    // A byte of metadata takes about as long as this many bytes of the smallest packets.
    constexpr std::uint64_t metadataWeight = 20;
    const auto patience = limits::silence(bytes + metadataWeight * sizeOf(folder.path() / ctfMetadataName));
    Trial streams([&] { return outlineHere(folder.path()); }, patience);
    std::optional<Trial> query;
    if (ranges == Ranges::Query)
        query.emplace([&] { return toBytes(queryRanges(folder.path())); }, patience);

    Outline result;
    fromBytes(streams.result(), result.description, result.streams);
    try {
        if (query)
            fromBytes(query->result(), result.rangesByPort);
    } catch (const OpenError&) {
        result.rangesByPort.clear();
    }
    return result;
}

std::optional<Outline> tryOutline(const StagedFolder& folder, std::uint64_t bytes) {
    try {
        return outline(folder, bytes);
    } catch (const OpenError&) {
        return std::nullopt;
    }
}

} // namespace weft::ctf
