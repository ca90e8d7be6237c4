#include "core/queries/event_export.hpp"

#include "core/queries/event_lines.hpp"
#include "core/requests/replay.hpp"
#include "core/requests/replay_request.hpp"

namespace weft {

Ticket requestEventExport(Scheduler& scheduler, EventExport query, Receiver<std::uint64_t> receive) {
    struct Progress {
        EventLines lines;
        std::string text;
        std::uint64_t events = 0;
        bool accepted = true;
    };
    const auto progress = std::make_shared<Progress>(Progress{EventLines(query.format)});
    progress->lines.appendHeader(progress->text);

    ReplayRequest request{.start = query.range.begin, .endTime = query.range.end, .count = query.limit};
    request.beforeUpdate = [progress](Chunk& chunk, const Event& event) {
        progress->lines.append(progress->text, chunk.index(), event, chunk.replay().state());
        ++progress->events;
    };
    request.afterUpdate = [progress](Chunk&, const Event&) { return progress->accepted; };
    request.afterChunk = [progress, write = std::move(query.write)](Chunk&) {
        progress->accepted = progress->accepted && write(progress->text);
        progress->text.clear();
    };
    request.afterRequest = [progress, receive = std::move(receive)](Chunk& chunk) {
        chunk.deliver(receive, progress->events);
    };
    return scheduler.submit(std::move(request), Priority::Background);
}

} // namespace weft
