#pragma once

#include "core/scheduler/scheduler.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>

namespace weft {

struct RequestError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A Scheduler for callers that have no event loop and can wait. Methods that wait throw OpenError if it fails, and
/// RequestError for a failed request whose ticket has no handler.
class BlockingTrace {
public:
    explicit BlockingTrace(OpenOptions options, std::function<void(const TraceStatus&)> onStatus = {});

    Scheduler& scheduler() { return scheduler_; }
    const TraceStatus& status() const { return status_; }

    /// Runs deliveries until `done()`. Throws RequestError if none is left to come.
    void waitUntil(const std::function<bool()>& done);
    void waitUntilRead();
    void waitFor(const Ticket& ticket);

    /// The last result of `request(scheduler, arguments..., receiver)`.
    template <class Result, class Request, class... Arguments>
    Result ask(Request request, Arguments&&... arguments) {
        std::optional<Result> answer;
        waitFor(request(scheduler_, std::forward<Arguments>(arguments)...,
                        [&](Result result) { answer = std::move(result); }));
        return std::move(answer).value();
    }

private:
    TraceStatus status_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::function<void()>> inbox_;
    Scheduler scheduler_;
};

} // namespace weft
