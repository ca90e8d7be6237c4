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

Refresher::Refresher(RequestTracker& tracker, std::function<Ticket()> ask) : Request(tracker) {
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer_, &QTimer::timeout, [this, ask = std::move(ask)] {
        if (Request::busy())
            timer_.start(1);
        else
            start(ask());
    });
}

void Refresher::refresh(std::chrono::milliseconds delay) {
    if (!timer_.isActive() || timer_.remainingTimeAsDuration() > delay)
        timer_.start(delay);
}

void Refresher::restart(std::chrono::milliseconds delay) {
    cancel();
    timer_.start(delay);
}

} // namespace weft
