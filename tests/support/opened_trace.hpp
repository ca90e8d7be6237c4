#pragma once

#include "core/queries/inspection.hpp"
#include "core/queries/rows.hpp"
#include "core/scheduler/blocking_trace.hpp"
#include "tests/support/scripted_trace.hpp"

namespace weft {
class Chunk;
}

namespace weft::test {

/// A trace that has been read to its end, with short ways to ask about it. Times are nanoseconds.
class OpenedTrace : public BlockingTrace {
public:
    explicit OpenedTrace(OpenOptions options);
    explicit OpenedTrace(ScriptedTrace& script) : OpenedTrace(OpenOptions{.paths = {script.write()}}) {}

    SystemSnapshot snapshot(std::int64_t time);
    /// The youngest of that TID. Throws if there is none.
    ThreadState thread(Tid tid, std::int64_t time);
    bool lives(Tid tid, std::int64_t time);
    /// "sleeping"
    std::string statusOf(Tid tid, std::int64_t time);
    /// "user syscall:read"
    std::string stackOf(Tid tid, std::int64_t time);
    /// "0=/dev/null 3=?"
    std::string filesOf(Tid tid, std::int64_t time);
    Inspection inspect(Tid tid, std::int64_t time);

    RowCatalog catalog();
    std::vector<EventRecord> events();
    /// Of the resource row with this title.
    RowState rowState(std::string_view title, std::int64_t time);

    /// Runs `look` on the scheduler's thread. It must not use Catch2's assertions, which belong to the main thread.
    void inChunk(const std::function<void(Chunk&)>& look);
};

} // namespace weft::test
