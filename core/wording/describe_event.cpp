#include "core/wording/describe_event.hpp"

#include "core/wording/field_text.hpp"
#include "core/wording/titles.hpp"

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

} // namespace weft
