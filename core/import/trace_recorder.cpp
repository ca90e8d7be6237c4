#include "core/import/trace_recorder.hpp"

#include <algorithm>

namespace weft {

TraceRecorder::TraceRecorder(FileDescriptor file, std::function<void()> onNews) : onNews_(std::move(onNews)) {
    trace_->file = std::make_shared<RecordFile>(std::move(file));
}

void TraceRecorder::describe(TraceDescription description) {
    post([this, description = std::move(description)](StoredTrace& trace) mutable {
        trace.streams.resize(description.streams.size());
        trace.description = std::move(description);
        described_ = true;
    });
}

void TraceRecorder::addBlock(std::uint32_t stream, const EncodedBlock& block) {
    const StoredBlock stored{block.summary, trace_->file->append(block.bytes)};
    trace_->file->flush();
    post([stream, stored](StoredTrace& trace) {
        trace.streams.at(stream).blocks.push_back(stored);
        trace.events += stored.summary.events;
    });
}

void TraceRecorder::endStream(std::uint32_t stream) {
    post([stream](StoredTrace& trace) { trace.streams.at(stream).ended = true; });
}

void TraceRecorder::addProblem(std::string sentence) {
    // Sorted, because the order of arrival depends on the decoders' timing.
    post([sentence = std::move(sentence)](StoredTrace& trace) {
        trace.problems.insert(std::upper_bound(trace.problems.begin(), trace.problems.end(), sentence), sentence);
    });
}

void TraceRecorder::post(Update update) {
    {
        const std::lock_guard lock(mutex_);
        updates_.push_back(std::move(update));
    }
    onNews_();
}

bool TraceRecorder::collect() {
    std::vector<Update> updates;
    {
        const std::lock_guard lock(mutex_);
        updates.swap(updates_);
    }
    for (const Update& update : updates)
        update(*trace_);
    trace_->file->refresh();
    return described_;
}

} // namespace weft
