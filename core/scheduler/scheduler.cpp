#include "core/scheduler/scheduler.hpp"

#include "core/index/indexer.hpp"
#include "core/index/replay.hpp"
#include "core/scheduler/shared_pass.hpp"

#include <condition_variable>
#include <list>

namespace weft {

namespace {

using namespace std::chrono_literals;
using Clock = Chunk::Clock;

constexpr auto chunkTime = 3ms;
constexpr auto statusInterval = 100ms;
/// Damage that keeps coming back is not the file's.
constexpr int maxRebuilds = 2;

} // namespace

class Scheduler::Worker {
public:
    Worker(OpenOptions options, Poster post, std::function<void(const TraceStatus&)> onStatus, FailureHandler onFailure)
        : options_(std::move(options)), post_(std::move(post)), onStatus_(std::move(onStatus)),
          onFailure_(std::move(onFailure)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

    ~Worker() { *closed_ = true; }

    Ticket submit(QueuedRequest request) {
        request.flags = std::make_shared<Ticket::Flags>();
        Ticket ticket(request.flags);
        notify([&] { submitted_.push_back(std::move(request)); });
        return ticket;
    }

    void stopReading() {
        notify([&] { stopWanted_ = true; });
    }

    bool isAtRest() {
        const std::lock_guard lock(mutex_);
        return isWaiting_ && !hasNews_;
    }

private:
    template <class Change>
    void notify(Change change) {
        {
            const std::lock_guard lock(mutex_);
            change();
            hasNews_ = true;
        }
        wake_.notify_one();
    }

    void run(const std::stop_token& stop) {
        startIndexer();
        for (bool busy = true; !stop.stop_requested();) {
            const bool stopWanted = takeNews(busy, stop);
            try {
                if (stopWanted && indexer_)
                    indexer_->stop();
                busy = indexer_ && work();
            } catch (const IndexDamaged&) {
                rebuild();
                busy = true;
            } catch (const std::exception& error) {
                fail(error.what());
            }
            deliver();
            reportStatus();
        }
        closeIndex();
    }

    /// Waits for news unless `busy`, and tells whether the reading is to stop.
    bool takeNews(bool busy, const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        if (!busy && status_.phase == Phase::Reading)
            wake_.wait_for(lock, stop, statusInterval, [&] { return hasNews_; });
        else if (isWaiting_ = !busy; isWaiting_)
            wake_.wait(lock, stop, [&] { return hasNews_; });
        isWaiting_ = false;
        hasNews_ = false;
        queue_.splice(queue_.end(), submitted_);
        const bool stopWanted = std::exchange(stopWanted_, false);
        lock.unlock();
        queue_.remove_if([&](const QueuedRequest& request) { return request.flags->cancelled || !indexer_; });
        return stopWanted;
    }

    /// Does one chunk of the most urgent work. False if there is none.
    bool work() {
        const auto urgent = std::ranges::max_element(queue_, {}, &QueuedRequest::priority);
        if (urgent == queue_.end() || !canServe())
            return indexer_->step();
        if (urgent->priority == Priority::Background)
            indexer_->step();

        const Index& index = *indexer_->index();
        if (urgent->job)
            stepJob(*urgent, index);
        else
            stepReplays(urgent->priority, index);
        // Requests of one priority take turns.
        queue_.splice(queue_.end(), queue_, urgent);
        return true;
    }

    /// After a rebuild, requests wait until they find what they have seen before.
    bool canServe() {
        const Index* index = indexer_->index();
        if (!index || !lostStatus_)
            return index != nullptr;
        const TraceStatus status = indexer_->status();
        if (status.phase == Phase::Reading &&
            (lostStatus_->phase == Phase::Complete || status.events < lostStatus_->events))
            return false;
        lostStatus_.reset();
        return true;
    }

    void stepJob(QueuedRequest& request, const Index& index) {
        if (!jobReplay_)
            jobReplay_.emplace(index);
        jobReplay_->setJournal(nullptr);
        Chunk chunk(index, *jobReplay_, Clock::now() + chunkTime);
        try {
            request.attempt([&] { request.done = request.job->step(chunk); });
        } catch (const IndexDamaged&) {
            request.collect(chunk);
            throw;
        }
        request.collect(chunk);
    }

    void stepReplays(Priority priority, const Index& index) {
        if (!pass_)
            pass_.emplace(index);
        std::vector<QueuedRequest*> replays;
        for (QueuedRequest& request : queue_)
            if (!request.job)
                replays.push_back(&request);
        runSharedPass(index, *pass_, replays, priority);
    }

    void deliver() {
        for (QueuedRequest& request : queue_) {
            if (request.hasFailed())
                reportFailure(request);
            if (request.deliveries.empty() && !request.done)
                continue;
            post_([closed = closed_, flags = request.flags, done = request.done,
                   deliveries = std::exchange(request.deliveries, {})] {
                for (const auto& delivery : deliveries) {
                    flags->finished = done && &delivery == &deliveries.back();
                    if (!*closed && !flags->cancelled)
                        delivery();
                }
                flags->finished = done;
            });
        }
        queue_.remove_if([](const QueuedRequest& request) { return request.done; });
    }

    void reportFailure(QueuedRequest& request) {
        // It may have left a replay in the middle of an event.
        pass_.reset();
        jobReplay_.reset();
        request.deliveries.emplace_back([flags = request.flags, sentence = request.failure, otherwise = onFailure_] {
            if (!flags->fail(sentence))
                otherwise(sentence);
        });
    }

    void startIndexer() {
        indexer_.emplace(options_, [this] { notify([] {}); });
    }

    void closeIndex() {
        pass_.reset();
        jobReplay_.reset();
        indexer_.reset();
    }

    void rebuild() {
        indexer_->discard();
        if (++rebuilds_ > maxRebuilds)
            return fail("The index is damaged again each time it is built. The cache folder's disk may be failing.");
        if (!lostStatus_)
            lostStatus_ = indexer_->status();
        closeIndex();
        startIndexer();
    }

    void fail(std::string error) {
        closeIndex();
        postStatus({.phase = Phase::Failed, .error = std::move(error)});
    }

    void reportStatus() {
        if (!indexer_ || (status_.phase != Phase::Reading && indexer_->phase() == status_.phase))
            return;
        const bool firstEvents = status_.events == 0 && indexer_->events() > 0;
        if (indexer_->phase() == status_.phase && !firstEvents && Clock::now() < nextStatus_)
            return;
        TraceStatus status = indexer_->status();
        if (lostStatus_ && status.phase == Phase::Reading && status.events < lostStatus_->events) {
            const double progress = status.progress;
            status = *lostStatus_;
            status.phase = Phase::Reading;
            status.progress = progress;
        }
        postStatus(std::move(status));
    }

    void postStatus(TraceStatus status) {
        status_ = std::move(status);
        nextStatus_ = Clock::now() + statusInterval;
        post_([closed = closed_, onStatus = onStatus_, current = status_] {
            if (!*closed)
                onStatus(current);
        });
    }

    const OpenOptions options_;
    const Poster post_;
    const std::function<void(const TraceStatus&)> onStatus_;
    const FailureHandler onFailure_;
    const std::shared_ptr<std::atomic<bool>> closed_ = std::make_shared<std::atomic<bool>>(false);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool hasNews_ = false;
    bool isWaiting_ = false;
    bool stopWanted_ = false;
    std::list<QueuedRequest> submitted_;

    // The worker thread's own.
    std::list<QueuedRequest> queue_;
    /// Empty after a failure.
    std::optional<Indexer> indexer_;
    std::optional<Replay> pass_;
    std::optional<Replay> jobReplay_;
    TraceStatus status_;
    Clock::time_point nextStatus_;
    /// Of the index that is being rebuilt.
    std::optional<TraceStatus> lostStatus_;
    int rebuilds_ = 0;

    std::jthread thread_;
};

Scheduler::Scheduler(OpenOptions options, Poster post, std::function<void(const TraceStatus&)> onStatus,
                     FailureHandler onFailure)
    : worker_(
          std::make_unique<Worker>(std::move(options), std::move(post), std::move(onStatus), std::move(onFailure))) {}

Scheduler::~Scheduler() = default;

Ticket Scheduler::submit(std::unique_ptr<Job> job, Priority priority) {
    return worker_->submit({.priority = priority, .job = std::move(job)});
}

Ticket Scheduler::submit(ReplayRequest request, Priority priority) {
    return worker_->submit({.priority = priority, .replay = std::move(request)});
}

bool Scheduler::isAtRest() const {
    return worker_->isAtRest();
}

void Scheduler::stopReading() {
    worker_->stopReading();
}

} // namespace weft
