#include "core/queries/open_files.hpp"

#include "core/index/replay.hpp"
#include "core/queries/state_records.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

Ticket requestOpenFiles(Scheduler& scheduler, OpenFilesQuery query, Receiver<OpenFiles> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive), [query](const Chunk& chunk) {
        if (const Position* event = std::get_if<Position>(&query.moment))
            chunk.replay().seek(*event + 1);
        else
            chunk.replay().seek(std::get<Timestamp>(query.moment));
        return describeFiles(chunk.index(), chunk.replay().state(), query);
    });
}

} // namespace weft
