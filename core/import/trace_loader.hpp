#pragma once

#include "core/import/trace_recorder.hpp"
#include "core/store/cache.hpp"

#include <thread>

namespace weft {

/// The key of what is made from these locations' files. Empty after a stop.
std::string cacheKeyFor(std::span<const TraceLocation> locations, std::string_view variant,
                        const std::stop_token& stop);

/// Null if the cache has no such trace. Throws IndexDamaged.
std::shared_ptr<StoredTrace> openStoredTrace(const Cache& cache, const std::string& key);

/// Gets each trace's events from the cache, or else has them decoded in the background and stores them there.
class TraceLoader {
public:
    /// `onNews` is called from another thread when collect() has something to do.
    TraceLoader(std::vector<TraceLocation> locations, Cache cache, unsigned decoders, std::function<void()> onNews);

    /// Brings the traces up to date, and tells whether all have been described. Throws what the import threw.
    bool collect();

    // Once collect() has returned true.
    std::vector<std::shared_ptr<const StoredTrace>> traces() const;
    std::vector<std::string> keys() const;
    /// The share of the bytes that has been decoded.
    double progress() const;
    /// All events are there, and in the cache.
    bool finished() const { return finished_; }

private:
    struct Load {
        std::string key;
        std::shared_ptr<StoredTrace> trace;
        /// Null for one from the cache.
        std::unique_ptr<TraceRecorder> recorder;
        std::filesystem::path draftPath;
    };

    void run(const std::vector<TraceLocation>& locations, unsigned decoders, const std::stop_token& stop);
    void publish();

    Cache cache_;
    std::function<void()> onNews_;
    /// The background thread's until `planned_`.
    std::vector<Load> loads_;
    std::atomic<bool> planned_ = false;
    /// The background thread's until `ended_`.
    std::exception_ptr error_;
    std::atomic<bool> ended_ = false;
    bool finished_ = false;
    std::jthread thread_;
};

} // namespace weft
