#include "core/queries/event_records.hpp"

#include "core/queries/field_text.hpp"
#include "core/requests/replay_request.hpp"
#include "core/requests/titles.hpp"

namespace weft {

EventRecord describeEvent(const Index& index, const Event& event, const State* state) {
    const EventType& type = index.store.type(event.type);
    EventRecord record{.position = event.position,
                       .time = event.time,
                       .name = type.name,
                       .host = index.bindings.hostNames()[raw(event.host)],
                       .cpuId = event.cpu,
                       .cpu = numberOf(event.cpu)};
    if (event.thread) {
        record.thread = event.thread->id;
        record.tid = event.thread->tid;
        record.comm = commOf(index, *event.thread);
    }
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
        const FieldType& described = type.fields[field];
        const bool isCommon = index.bindings.of(event.stream).profile->isCommonField(described.name);
        FieldRecord value{described.name, isCommon ? FieldScope::Context : described.scope};
        FieldText(index, event.type, field).append(value.text, index, event, state);
        appendFieldJson(value.json, described, event, field);
        record.fields.push_back(std::move(value));
    }
    std::ranges::stable_sort(record.fields, {}, &FieldRecord::scope);
    return record;
}

std::optional<EventRecord> readEvent(const Index& index, Replay& replay, Position position) {
    if (replay.position() != position)
        replay.seek(position);
    const Event* event = replay.next();
    return event ? std::optional(describeEvent(index, *event, replay.state())) : std::nullopt;
}

Ticket requestEvents(Scheduler& scheduler, Position first, std::uint32_t count,
                     Receiver<std::vector<EventRecord>> receive) {
    const auto records = std::make_shared<std::vector<EventRecord>>();
    ReplayRequest request{.start = first, .count = count};
    request.beforeUpdate = [records](Chunk& chunk, const Event& event) {
        records->push_back(describeEvent(chunk.index(), event, chunk.replay().state()));
    };
    request.afterRequest = [records, receive = std::move(receive)](Chunk& chunk) {
        chunk.deliver(receive, std::move(*records));
    };
    return scheduler.submit(std::move(request), Priority::Normal);
}

Ticket requestPositionAt(Scheduler& scheduler, Timestamp time, Receiver<std::optional<Position>> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive), [time](const Chunk& chunk) {
        chunk.replay().seek(time);
        const Position after = std::max(chunk.replay().position(), Position{1});
        return chunk.index().events == 0 ? std::nullopt : std::optional(after - 1);
    });
}

} // namespace weft
