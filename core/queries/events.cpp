#include "core/queries/events.hpp"

#include "core/scheduler/replay_request.hpp"
#include "core/wording/describe_event.hpp"

namespace weft {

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
