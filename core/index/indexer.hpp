#pragma once

#include "core/import/trace_loader.hpp"
#include "core/index/index.hpp"
#include "core/index/open_options.hpp"
#include "core/index/trace_status.hpp"

#include <future>

namespace weft {

class Player;
class Survey;

/// Produces the Index of a set of traces: from the cache, or in a first pass over the events as they are decoded.
/// Its methods throw OpenError and IndexDamaged.
class Indexer {
public:
    /// `onNews` is called from another thread when a step() that had nothing to do may have something.
    Indexer(OpenOptions options, std::function<void()> onNews);
    ~Indexer();

    /// Works for about a millisecond. False if there was nothing to do.
    bool step();
    /// Ends the reading, and keeps what has been read.
    void stop();
    /// Takes its files out of the cache, so that the next Indexer starts afresh.
    void discard();

    /// Ready to be read, until the next step(). Null until the traces have been described.
    const Index* index();
    TraceStatus status() const;
    Phase phase() const { return phase_; }
    std::uint64_t events() const { return index_ ? index_->events : 0; }

private:
    struct Found {
        std::vector<TraceLocation> locations;
        std::string key;
    };

    void startSearch();
    bool open();
    bool openFromCache();
    void startPass(std::vector<std::shared_ptr<const StoredTrace>> traces);
    bool continuePass();
    void finishPass();
    std::uint64_t checkpointInterval() const;

    OpenOptions options_;
    std::function<void()> onNews_;
    Cache cache_;
    std::string key_;
    std::vector<std::string> traceKeys_;
    std::filesystem::path draftPath_;
    Phase phase_ = Phase::Reading;
    std::unique_ptr<TraceLoader> loader_;
    std::unique_ptr<Index> index_;
    std::unique_ptr<Survey> survey_;
    std::unique_ptr<Player> player_;
    Journal journal_;
    std::uint64_t nextCheckpoint_ = 0;
    double progress_ = 0;
    std::future<Found> found_;
    /// A folder can hold millions of files, and step() must not take long.
    std::jthread search_;
};

} // namespace weft
