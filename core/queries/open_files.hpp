#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/state/thread.hpp"

#include <limits>
#include <variant>

namespace weft {

/// The state just after this event, or after all events at or before this time.
using StateMoment = std::variant<Position, Timestamp>;

struct OpenFile {
    std::int32_t descriptor = 0;
    /// Empty if unknown.
    std::string path;
    bool closeOnExec = false;
};

/// A part of a descriptor table. Thousands of threads can have thousands each, so no thread's description holds them.
struct OpenFilesQuery {
    StateMoment moment;
    FileTableId table = FileTableId::None;
    std::size_t skipped = 0;
    std::size_t most = std::numeric_limits<std::size_t>::max();
};

struct OpenFiles {
    OpenFilesQuery query;
    /// By descriptor.
    std::vector<OpenFile> listed;
    /// In the whole table.
    std::size_t count = 0;
};

Ticket requestOpenFiles(Scheduler& scheduler, OpenFilesQuery query, Receiver<OpenFiles> receive);

} // namespace weft
