#pragma once

#include "core/index/open_options.hpp"
#include "core/index/trace_status.hpp"
#include "core/scheduler/ticket.hpp"

#include <filesystem>
#include <functional>

namespace weft {

class Job;
struct ReplayRequest;

enum class Priority : std::uint8_t {
    Background,  ///< Searches and sums that may take a while. They share their time with indexing.
    Normal,      ///< Details that a user waits for.
    Interactive, ///< The next frame.
};

/// Hands a function to the thread that owns the tickets, to be run there in order. Called from another thread.
using Poster = std::function<void(std::function<void()>)>;

/// Opens a set of traces and answers requests about them: the only door to the index.
///
/// It indexes and answers on a thread of its own, in chunks of a few milliseconds, the most urgent work first. No
/// method waits for that thread. The functions in core/queries build the usual requests.
class Scheduler {
public:
    /// `onStatus` is posted some ten times a second while the trace is read, and whenever its phase changes.
    /// `onFailure` is posted for a failed request whose ticket has no handler of its own.
    Scheduler(OpenOptions options, Poster post, std::function<void(const TraceStatus&)> onStatus,
              FailureHandler onFailure);
    /// Stops all work. Nothing is delivered afterwards.
    ~Scheduler();

    Ticket submit(std::unique_ptr<Job> job, Priority priority);
    Ticket submit(ReplayRequest request, Priority priority);

    /// Ends the reading where it is: see Phase::Stopped.
    void stopReading();
    /// Nothing more will be posted unless something is submitted.
    bool isAtRest() const;

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

/// Takes a request's result, on the thread that owns the ticket.
template <class Result>
using Receiver = std::function<void(Result)>;

} // namespace weft
