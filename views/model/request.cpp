#include "views/model/request.hpp"

#include <algorithm>

namespace weft {

bool RequestTracker::busy() const {
    return std::any_of(requests_.begin(), requests_.end(), [](const Request* request) { return request->busy(); });
}

QWidget* RequestTracker::createView(const std::function<QWidget*()>& create) {
    const std::size_t before = requests_.size();
    QWidget* const view = create();
    for (std::size_t i = before; i < requests_.size(); ++i)
        requests_[i]->view_ = view;
    return view;
}

std::string RequestTracker::failureOf(const QWidget* view) const {
    for (const Request* request : requests_) {
        if (std::string sentence = request->ticket_.failure(); request->view_ == view && !sentence.empty())
            return sentence;
    }
    return {};
}

std::string RequestTracker::failure() const {
    for (const Request* request : requests_) {
        if (std::string sentence = request->ticket_.failure(); !sentence.empty())
            return sentence;
    }
    return {};
}

Request::Request(RequestTracker& tracker) : tracker_(tracker) {
    tracker_.requests_.push_back(this);
}

Request::~Request() {
    std::erase(tracker_.requests_, this);
}

void Request::start(Ticket ticket, FailureHandler onFailure) {
    const bool hadFailed = !ticket_.failure().empty();
    ticket_ = std::move(ticket);
    ticket_.onFailure([&tracker = tracker_, onFailure = std::move(onFailure)](const std::string& sentence) {
        if (onFailure)
            onFailure(sentence);
        Q_EMIT tracker.failuresChanged();
    });
    if (hadFailed)
        Q_EMIT tracker_.failuresChanged();
}

Refresher::Refresher(RequestTracker& tracker, std::function<Ticket()> ask, FailureHandler onFailure)
    : Request(tracker), ask_(std::move(ask)), onFailure_(std::move(onFailure)) {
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
        start(ask_(), onFailure_);
}

} // namespace weft
