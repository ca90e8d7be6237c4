#include "core/import/trace_loader.hpp"

#include "core/store/serialize.hpp"

#include <algorithm>

namespace weft {

std::string cacheKeyFor(std::span<const TraceLocation> locations, std::string_view variant,
                        const std::stop_token& stop) {
    std::vector<std::filesystem::path> files;
    std::string members;
    for (const TraceLocation& location : locations) {
        if (location.archive) {
            files.push_back(location.archive->file);
            members += '\n' + location.path.lexically_relative(location.archive->contents()).native();
        } else {
            files.insert(files.end(), location.files.begin(), location.files.end());
        }
    }
    return Cache::keyFor(files, std::string(variant) + members, stop);
}

std::shared_ptr<StoredTrace> openStoredTrace(const Cache& cache, const std::string& key) {
    FileDescriptor file = cache.open(key);
    if (!file)
        return nullptr;
    auto trace = std::make_shared<StoredTrace>();
    trace->file = std::make_shared<RecordFile>(std::move(file));
    fromBytes(trace->file->manifest(), *trace);
    return trace;
}

TraceLoader::TraceLoader(std::vector<TraceLocation> locations, Cache cache, unsigned decoders,
                         std::function<void()> onNews)
    : cache_(std::move(cache)), onNews_(std::move(onNews)),
      thread_([this, locations = std::move(locations), decoders](const std::stop_token& stop) {
          try {
              run(locations, decoders, stop);
          } catch (...) {
              error_ = std::current_exception();
          }
          ended_ = true;
          onNews_();
      }) {}

void TraceLoader::run(const std::vector<TraceLocation>& locations, unsigned decoders, const std::stop_token& stop) {
    std::vector<ImportTask> tasks;
    for (TraceSource& source : groupTraces(unpackArchives(locations, cache_.folder(), stop), stop)) {
        Load load{.key = cacheKeyFor(source, "events", stop)};
        if (stop.stop_requested())
            return;
        try {
            load.trace = openStoredTrace(cache_, load.key);
        } catch (const IndexDamaged&) {
            cache_.discard(load.key);
        }
        if (!load.trace) {
            Cache::Draft draft = cache_.create();
            load.draftPath = draft.path;
            load.recorder = std::make_unique<TraceRecorder>(std::move(draft.file), onNews_);
            load.trace = load.recorder->trace();
            tasks.push_back({std::move(source), load.recorder.get()});
        }
        loads_.push_back(std::move(load));
    }
    planned_ = true;
    if (!tasks.empty())
        decodeTraces(tasks, decoders, stop, cache_.folder());
}

bool TraceLoader::collect() {
    const bool ended = ended_;
    if (ended && error_)
        std::rethrow_exception(error_);
    if (!planned_)
        return false;
    bool described = true;
    for (const Load& load : loads_)
        described &= !load.recorder || load.recorder->collect();
    if (ended && !std::exchange(finished_, true))
        publish();
    return described || finished_;
}

void TraceLoader::publish() {
    const auto isUnreadable = [](const Load& load) {
        return load.trace->streams.empty() && !load.trace->problems.empty();
    };
    const auto unreadable = std::ranges::find_if(loads_, isUnreadable);
    if (unreadable != loads_.end() &&
        std::ranges::all_of(loads_, [](const Load& load) { return load.trace->streams.empty(); }))
        throw OpenError(unreadable->trace->problems.front());

    for (const Load& load : loads_) {
        if (!load.recorder)
            continue;
        for (StoredStream& stream : load.trace->streams)
            stream.ended = true;
        // What kept a trace from being read may be mended without a change to its files, by a newer library for one.
        if (isUnreadable(load))
            continue;
        load.trace->file->seal(toBytes(*load.trace));
        cache_.publish(load.trace->file->descriptor(), load.draftPath, load.key);
    }
}

std::vector<std::shared_ptr<const StoredTrace>> TraceLoader::traces() const {
    std::vector<std::shared_ptr<const StoredTrace>> traces;
    traces.reserve(loads_.size());
    for (const Load& load : loads_)
        traces.push_back(load.trace);
    return traces;
}

std::vector<std::string> TraceLoader::keys() const {
    std::vector<std::string> keys;
    keys.reserve(loads_.size());
    for (const Load& load : loads_)
        keys.push_back(load.key);
    return keys;
}

double TraceLoader::progress() const {
    double done = 0;
    double total = 0;
    for (const Load& load : loads_) {
        for (const StreamDescription& stream : load.trace->description.streams) {
            done += static_cast<double>(stream.bytes) * (load.recorder ? load.recorder->progress() : 1);
            total += static_cast<double>(stream.bytes);
        }
    }
    return finished_ ? 1 : total == 0 ? 0 : done / total;
}

} // namespace weft
