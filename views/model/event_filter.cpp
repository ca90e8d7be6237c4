#include "views/model/event_filter.hpp"

namespace weft {

void EventFilter::set(Filter filter) {
    if (filter.text() == filter_.text())
        return;
    filter_ = std::move(filter);
    progress_ = {};
    doubts_.clear();
    search_.reset();
    if (!filter_.matchesAll())
        search_ = std::make_unique<Search>(scheduler_, filter_, [this](SearchProgress progress) {
            progress_ = std::move(progress);
            Q_EMIT matchesChanged();
        });
    examine();
    Q_EMIT changed();
    Q_EMIT matchesChanged();
}

void EventFilter::update() {
    progress_.done = false;
    if (search_)
        search_->update();
    examine();
}

void EventFilter::examine() {
    examining_.cancel();
    if (search_)
        examining_ = requestFilterDoubts(scheduler_, filter_, [this](std::vector<FilterDoubt> doubts) {
            doubts_ = std::move(doubts);
            Q_EMIT matchesChanged();
            if (!doubts_.empty())
                Q_EMIT doubted();
        });
}

} // namespace weft
