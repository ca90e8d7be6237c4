#include "core/index/indexer.hpp"

#include "core/index/recorded.hpp"
#include "core/state/player.hpp"
#include "core/state/survey/survey.hpp"
#include "core/store/long_record.hpp"
#include "core/store/serialize.hpp"

namespace weft {

namespace {

constexpr int journalsPerStep = 8;

/// With each this many living threads, checkpoints lie one more interval apart: they cost as much as the events do.
constexpr std::uint64_t threadsPerInterval = 8192;

} // namespace

Indexer::Indexer(OpenOptions options, std::function<void()> onNews)
    : options_(std::move(options)), onNews_(std::move(onNews)), cache_(options_.cacheFolder) {
    startSearch();
}

Indexer::~Indexer() = default;

bool Indexer::step() {
    if (phase_ != Phase::Reading)
        return false;
    if (key_.empty())
        return open();
    if (!loader_->collect())
        return false;
    if (!index_) {
        if (!loader_->finished() && Bindings::needsEvents(loader_->traces())) {
            progress_ = loader_->progress();
            return false;
        }
        traceKeys_ = loader_->keys();
        startPass(loader_->traces());
    }
    if (options_.mayRead && !options_.mayRead(index_->events))
        return false;
    const bool advanced = continuePass();
    if (advanced || !loader_->finished())
        return advanced;
    finishPass();
    return true;
}

void Indexer::startSearch() {
    std::packaged_task<Found(const std::stop_token&)> search([this](const std::stop_token& stop) {
        Found found{findTraces(options_.paths, stop)};
        found.key = cacheKeyFor(found.locations, "tables " + std::to_string(options_.checkpointInterval), stop);
        return found;
    });
    found_ = search.get_future();
    search_ = std::jthread([this, search = std::move(search)](const std::stop_token& stop) mutable {
        search(stop);
        onNews_();
    });
}

bool Indexer::open() {
    if (found_.wait_for(Duration::zero()) != std::future_status::ready)
        return false;
    Found found = found_.get();
    key_ = std::move(found.key);
    if (openFromCache())
        return true;
    const unsigned decoders = options_.decoders ? options_.decoders : std::max(1U, std::thread::hardware_concurrency());
    loader_ = std::make_unique<TraceLoader>(std::move(found.locations), cache_, decoders, onNews_);
    return true;
}

bool Indexer::openFromCache() {
    FileDescriptor descriptor = cache_.open(key_);
    if (!descriptor)
        return false;
    auto file = std::make_shared<RecordFile>(std::move(descriptor));
    std::vector<RecordRef> contents;
    fromBytes(file->manifest(), traceKeys_, contents);
    std::vector<std::shared_ptr<const StoredTrace>> traces;
    for (const std::string& key : traceKeys_) {
        traces.push_back(openStoredTrace(cache_, key));
        if (!traces.back()) {
            cache_.discard(key_);
            return false;
        }
    }
    auto index = std::make_unique<Index>(std::move(traces), file);
    LongRecordReader reader(*file, std::move(contents));
    readFrom(reader, reader.size(), *index);
    index->complete = true;
    index_ = std::move(index);
    phase_ = Phase::Complete;
    return true;
}

void Indexer::startPass(std::vector<std::shared_ptr<const StoredTrace>> traces) {
    Cache::Draft draft = cache_.create();
    draftPath_ = draft.path;
    index_ = std::make_unique<Index>(std::move(traces), std::make_shared<RecordFile>(std::move(draft.file)));
    player_ = std::make_unique<Player>(index_->store, index_->bindings, index_->names, index_->notes, *index_->file);
    survey_ = std::make_unique<Survey>(index_->store, index_->bindings, index_->names);
    player_->setJournal(&journal_);
    nextCheckpoint_ = checkpointInterval();
}

std::uint64_t Indexer::checkpointInterval() const {
    const std::uint64_t threads = player_->state().threads.size();
    return std::max<std::uint64_t>(options_.checkpointInterval, 1) * (1 + threads / threadsPerInterval);
}

bool Indexer::continuePass() {
    Index& index = *index_;
    Player& player = *player_;
    const std::uint64_t eventsBefore = index.events;
    if (player.position() == index.notes.end())
        return survey_->advance(2 * eventsPerJournal * journalsPerStep, *index.file, index.notes);
    if (const Event* first = index.events == 0 ? player.next() : nullptr)
        index.range.begin = first->time;

    for (int round = 0; round < journalsPerStep; ++round) {
        const std::uint64_t goal = std::min(index.events + eventsPerJournal, nextCheckpoint_);
        while (raw(player.position()) < goal && player.next())
            player.apply();
        index.tables.add(*index.file, journal_);
        index.names.store();
        journal_.clear();
        index.events = raw(player.position());
        if (index.events == nextCheckpoint_) {
            index.checkpoints.append(*index.file, player.position(), player.time(), player.places(), player.state());
            index.tables.endPeriod(*index.file);
            nextCheckpoint_ += checkpointInterval();
        }
        if (index.events < goal)
            break;
    }
    if (index.events == eventsBefore)
        return false;
    index.range.end = player.time();
    const double merged = static_cast<double>(index.events) / static_cast<double>(index.store.decodedEvents());
    progress_ = std::max(progress_, loader_->progress() * merged);
    return true;
}

void Indexer::finishPass() {
    Index& index = *index_;
    index.tables.finish(*index.file);
    index.names.finish();
    LongRecordWriter contents(*index.file);
    writeTo(contents, index);
    index.file->seal(toBytes(traceKeys_, contents.finish()));
    cache_.publish(index.file->descriptor(), draftPath_, key_);
    index.complete = true;
    phase_ = Phase::Complete;
    player_.reset();
    survey_.reset();
    loader_.reset();
}

void Indexer::stop() {
    if (phase_ != Phase::Reading)
        return;
    search_.request_stop();
    loader_.reset();
    if (!index_)
        startPass({});
    player_.reset();
    survey_.reset();
    index_->stopped = true;
    phase_ = Phase::Stopped;
}

void Indexer::discard() {
    cache_.discard(key_);
    for (const std::string& key : traceKeys_)
        cache_.discard(key);
}

const Index* Indexer::index() {
    if (index_) {
        index_->file->flush();
        index_->file->refresh();
    }
    return index_.get();
}

TraceStatus Indexer::status() const {
    TraceStatus status{.phase = phase_, .progress = phase_ == Phase::Complete ? 1 : progress_};
    if (!index_)
        return status;
    status.events = index_->events;
    if (status.events > 0)
        status.expected = status.read = index_->range;
    status.clockIsWallTime = true;
    for (const auto& trace : index_->store.traces()) {
        status.clockIsWallTime &= trace->description.clockIsWallTime || trace->streams.empty();
        status.problems.insert(status.problems.end(), trace->problems.begin(), trace->problems.end());
    }
    status.limit = TraceCoverage(*index_).describeReach();
    if (phase_ == Phase::Reading && status.expected)
        for (const EventStore::Stream& stream : index_->store.streams())
            if (const auto& range = stream.description->expectedRange)
                status.expected->end = std::max(status.expected->end, range->end);
    return status;
}

} // namespace weft
