#include "tests/support/opened_trace.hpp"

#include "core/scheduler/job.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::test {

OpenedTrace::OpenedTrace(OpenOptions options) : BlockingTrace(std::move(options)) {
    waitUntilRead();
}

SystemSnapshot OpenedTrace::snapshot(std::int64_t time) {
    return ask<SystemSnapshot>(requestSnapshot, timestampFromNs(time));
}

ThreadState OpenedTrace::thread(Tid tid, std::int64_t time) {
    const std::vector<ThreadState> threads = snapshot(time).threads;
    const auto found =
        std::find_if(threads.rbegin(), threads.rend(), [&](const ThreadState& thread) { return thread.tid == tid; });
    if (found == threads.rend())
        throw std::out_of_range(fmt::format("no thread {} at {}", tid, time));
    return *found;
}

bool OpenedTrace::lives(Tid tid, std::int64_t time) {
    const std::vector<ThreadState> threads = snapshot(time).threads;
    return std::ranges::count(threads, tid, &ThreadState::tid) > 0;
}

std::string OpenedTrace::statusOf(Tid tid, std::int64_t time) {
    return std::string(nameOf(thread(tid, time).status));
}

std::string OpenedTrace::stackOf(Tid tid, std::int64_t time) {
    std::string text;
    for (const FrameState& frame : thread(tid, time).stack)
        text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", nameOf(frame.mode), frame.name.empty() ? "" : ":",
                            frame.name);
    return text;
}

std::string OpenedTrace::filesOf(Tid tid, std::int64_t time) {
    std::string text;
    const auto files = ask<OpenFiles>(requestOpenFiles, OpenFilesQuery{timestampFromNs(time), thread(tid, time).files});
    for (const OpenFile& file : files.listed)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", file.descriptor, file.path.empty() ? "?" : file.path);
    return text;
}

Inspection OpenedTrace::inspect(Tid tid, std::int64_t time) {
    return ask<Inspection>(requestInspection, InspectionQuery{timestampFromNs(time), RowKey::of(thread(tid, time).id)});
}

RowCatalog OpenedTrace::catalog() {
    return *ask<std::shared_ptr<const RowCatalog>>(requestRowCatalog);
}

std::vector<EventRecord> OpenedTrace::events() {
    return ask<std::vector<EventRecord>>(requestEvents, Position{0}, static_cast<std::uint32_t>(status().events));
}

RowState OpenedTrace::rowState(std::string_view title, std::int64_t time) {
    const std::vector<ResourceRow> rows = catalog().resources;
    const auto row = std::ranges::find(rows, title, &ResourceRow::title);
    if (row == rows.end())
        throw std::out_of_range(fmt::format("no row {}", title));
    const auto slice = ask<std::optional<Slice>>(requestSlice, row->key, timestampFromNs(time), SliceStep::At);
    return slice ? slice->state : RowState::Absent;
}

void OpenedTrace::inChunk(const std::function<void(Chunk&)>& look) {
    waitFor(submitSteps(scheduler(), Priority::Normal, [&](Chunk& chunk) {
        look(chunk);
        return true;
    }));
}

} // namespace weft::test
