#include "views/model/event_filter.hpp"

namespace weft {

void EventFilter::set(Filter filter) {
    if (filter.text() == filter_.text())
        return;
    filter_ = std::move(filter);
    progress_ = {};
    search_.reset();
    if (!filter_.matchesAll())
        search_ = std::make_unique<Search>(scheduler_, filter_, [this](SearchProgress progress) {
            progress_ = std::move(progress);
            Q_EMIT matchesChanged();
        });
    Q_EMIT changed();
    Q_EMIT matchesChanged();
}

void EventFilter::update() {
    progress_.done = false;
    if (search_)
        search_->update();
}

} // namespace weft
