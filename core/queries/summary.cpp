#include "core/queries/summary.hpp"

#include "core/index/index.hpp"
#include "core/index/recorded.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

namespace {

StreamSummary summarise(const TraceDescription& trace, const StreamDescription& description,
                        const StoredStream& stored) {
    StreamSummary stream{.path = description.path, .cpu = description.cpu, .bytes = description.bytes};
    if (description.channel < trace.channels.size())
        stream.channel = trace.channels[description.channel];
    for (const StoredBlock& block : stored.blocks) {
        stream.events += block.summary.events;
        stream.lostEvents += block.summary.lostEvents;
    }
    if (!stored.blocks.empty())
        stream.range = {stored.blocks.front().summary.range.begin, stored.blocks.back().summary.range.end};
    return stream;
}

std::vector<EventTypeSummary> occurringTypes(const Index& index) {
    // Each channel and trace declares its own types, and people think of them by name.
    std::map<std::string, EventTypeSummary> byName;
    for (std::size_t number = 0; number < index.store.typeCount(); ++number) {
        if (index.tables.typeCounts[number] == 0)
            continue;
        const EventType& type = index.store.type(idAt<TypeId>(number));
        EventTypeSummary& summary = byName[type.name];
        summary.name = type.name;
        summary.count += index.tables.typeCounts[number];
        for (const FieldType& field : type.fields)
            if (std::ranges::find(summary.fields, field.name) == summary.fields.end())
                summary.fields.push_back(field.name);
    }
    std::vector<EventTypeSummary> types;
    types.reserve(byName.size());
    for (auto& [name, type] : byName)
        types.push_back(std::move(type));
    return types;
}

TraceSummary summarise(const Index& index) {
    TraceSummary summary{.events = index.events, .eventTypes = occurringTypes(index)};
    if (index.events > 0)
        summary.range = index.range;
    for (std::size_t number = 0; number < index.store.traces().size(); ++number) {
        const StoredTrace& trace = *index.store.traces()[number];
        const TracerProfile& profile = index.bindings.profile(number);
        TraceProperties properties{.path = trace.description.path,
                                   .format = trace.description.format,
                                   .host = index.bindings.hostNames()[raw(index.bindings.hostOfTrace(number))],
                                   .kernel = profile.kernel,
                                   .architecture = profile.architecture,
                                   .tracer = profile.tracerTitle,
                                   .isKernelTrace = profile.isKernel};
        std::uint64_t lost = 0;
        for (std::size_t stream = 0; stream < trace.streams.size(); ++stream) {
            properties.streams.push_back(
                summarise(trace.description, trace.description.streams[stream], trace.streams[stream]));
            lost += properties.streams.back().lostEvents;
        }
        if (trace.description.reportsLosses || lost > 0)
            summary.lostEvents = summary.lostEvents.value_or(0) + lost;
        summary.traces.push_back(std::move(properties));
        summary.problems.insert(summary.problems.end(), trace.problems.begin(), trace.problems.end());
    }
    const TraceCoverage coverage(index);
    for (std::size_t topic = 0; topic < topicCount; ++topic)
        summary.recorded[topic] = coverage.anyHas(idAt<Topic>(topic));
    return summary;
}

} // namespace

Ticket requestSummary(Scheduler& scheduler, Receiver<TraceSummary> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive),
                       [](const Chunk& chunk) { return summarise(chunk.index()); });
}

} // namespace weft
