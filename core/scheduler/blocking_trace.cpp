#include "core/scheduler/blocking_trace.hpp"

#include "core/base/errors.hpp"

namespace weft {

BlockingTrace::BlockingTrace(OpenOptions options, std::function<void(const TraceStatus&)> onStatus)
    : scheduler_(
          std::move(options),
          [this](std::function<void()> delivery) {
              const std::lock_guard lock(mutex_);
              inbox_.push_back(std::move(delivery));
              posted_.notify_one();
          },
          [this, onStatus = std::move(onStatus)](const TraceStatus& status) {
              status_ = status;
              if (onStatus)
                  onStatus(status);
          },
          [](const std::string& sentence) { throw RequestError(sentence); }) {}

void BlockingTrace::waitUntil(const std::function<bool()>& done) {
    while (status_.phase != Phase::Failed && !done()) {
        // Asked first, since it posts before it comes to rest.
        const bool isAtRest = scheduler_.isAtRest();
        std::unique_lock lock(mutex_);
        if (isAtRest && inbox_.empty())
            throw RequestError("What was waited for cannot come any more: every request has ended.");
        if (!posted_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !inbox_.empty(); }))
            continue;
        const std::function<void()> delivery = std::move(inbox_.front());
        inbox_.pop_front();
        lock.unlock();
        delivery();
    }
    if (status_.phase == Phase::Failed)
        throw OpenError(status_.error);
}

void BlockingTrace::waitUntilRead() {
    waitUntil([&] { return status_.phase != Phase::Reading; });
}

void BlockingTrace::waitFor(const Ticket& ticket) {
    waitUntil([&] { return !ticket.pending(); });
}

} // namespace weft
