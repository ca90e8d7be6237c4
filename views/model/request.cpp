#include "views/model/request.hpp"

#include <algorithm>

namespace weft {

bool RequestTracker::busy() const {
    return std::any_of(requests_.begin(), requests_.end(), [](const Request* request) { return request->busy(); });
}

Request::Request(RequestTracker& tracker) : tracker_(tracker) {
    tracker_.requests_.push_back(this);
}

Request::~Request() {
    std::erase(tracker_.requests_, this);
}

Refresher::Refresher(RequestTracker& tracker, std::function<Ticket()> ask) : Request(tracker), ask_(std::move(ask)) {
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout([this] { askIfFree(); });
}

void Refresher::refresh(std::chrono::milliseconds delay) {
    if (!timer_.isActive() || timer_.remainingTimeAsDuration() > delay)
        schedule(delay);
}

void Refresher::restart(std::chrono::milliseconds delay) {
    cancel();
    schedule(delay);
}

void Refresher::schedule(std::chrono::milliseconds delay) {
    timer_.start(delay);
    // Timers come after painting. A queued call comes before it, so the answer is worked out meanwhile.
    const auto askEarly = [this] {
        if (timer_.isActive() && timer_.interval() == 0)
            askIfFree();
    };
    if (delay.count() == 0)
        QMetaObject::invokeMethod(&timer_, askEarly, Qt::QueuedConnection);
}

void Refresher::askIfFree() {
    timer_.stop();
    if (Request::busy())
        timer_.start(1);
    else
        start(ask_());
}

} // namespace weft
