#include "core/workspace/trace_names.hpp"

#include "core/index/index.hpp"
#include "core/store/block.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <set>

namespace weft {

namespace {

template <class... Facts>
std::string hashOf(const Facts&... facts) {
    const std::string text = fmt::to_string(fmt::join(std::array{fmt::to_string(facts)...}, "\n"));
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// perf's own records are listed or not, depending on how its file is read.
bool isRecordOfPerf(const EventType& type, Tracer tracer) {
    return tracer == Tracer::Perf && type.name.starts_with("perf_");
}

std::optional<Timestamp> firstEventOf(const StoredTrace& trace, const StoredStream& stream, Tracer tracer) {
    Block block;
    for (const StoredBlock& stored : stream.blocks) {
        if (stored.summary.events == 0)
            continue;
        block.open(trace, stored);
        for (const Block::Item& item : block.items()) {
            const std::uint32_t code = block.runs()[item.run].code;
            if (code >= firstEventCode && !isRecordOfPerf(trace.description.types.at(code - firstEventCode), tracer))
                return item.time;
        }
    }
    return std::nullopt;
}

Timestamp endOf(const StoredTrace& trace) {
    Timestamp end = Timestamp::min();
    for (std::size_t number = 0; number < trace.streams.size(); ++number) {
        const StoredStream& stream = trace.streams[number];
        const std::optional<TimeRange>& expected = trace.description.streams[number].expectedRange;
        if (!stream.ended)
            end = std::max(end, expected ? expected->end : Timestamp::max());
        if (!stream.blocks.empty())
            end = std::max(end, stream.blocks.back().summary.range.end);
    }
    return end;
}

/// Those that hold for any chunk. Only LTTng's: other tracers give one UUID to all recordings, or a new one to each
/// conversion.
std::vector<std::string> lttngNames(const TraceDescription& description) {
    const auto value = [&](const char* key) {
        const auto found = description.environment.find(key);
        return found == description.environment.end() ? std::string() : found->second;
    };
    std::vector<std::string> names;
    if (const std::string created = value("trace_creation_datetime"); !created.empty())
        names.push_back("session-" + hashOf(description.clockIdentity, value("trace_name"), created));
    if (const std::string uuid = value("trace_uuid"); !uuid.empty())
        names.push_back("trace-" + hashOf(uuid));
    return names;
}

} // namespace

std::optional<TraceNames> namesOf(const Index& index, std::size_t trace) {
    const StoredTrace& stored = *index.store.traces()[trace];
    const TracerProfile& profile = index.bindings.profile(trace);
    std::set<Timestamp> firstEvents;
    std::set<Timestamp> beginnings;
    for (const StoredStream& stream : stored.streams) {
        if (const std::optional<Timestamp> first = firstEventOf(stored, stream, profile.tracer)) {
            firstEvents.insert(*first);
            beginnings.insert(*first);
        } else if (!stream.ended && !index.stopped) {
            return std::nullopt;
        }
        if (!stream.blocks.empty())
            beginnings.insert(stream.blocks.front().summary.range.begin);
    }
    if (firstEvents.empty())
        return TraceNames();

    TraceNames result{.range = {*beginnings.begin(), endOf(stored)}};
    if (profile.tracer == Tracer::LttngModules || profile.tracer == Tracer::LttngUst)
        result.names = lttngNames(stored.description);
    const char* domain = profile.isKernel ? "kernel" : "user";
    const std::string& clock = stored.description.clockIdentity;
    // perf's converter makes up the clock's identity.
    for (const Timestamp first : firstEvents)
        result.names.push_back("start-" + hashOf(profile.tracer == Tracer::Perf ? "" : clock, domain, toNs(first)));

    for (const StreamDescription& stream : stored.description.streams)
        if (stream.expectedRange)
            beginnings.insert(stream.expectedRange->begin);
    for (const Timestamp begin : beginnings)
        result.formatOneNames.push_back(hashOf(clock, domain, toNs(begin)));
    return result;
}

bool isFormatOneName(std::string_view name) {
    return name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

} // namespace weft
