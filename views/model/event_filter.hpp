#pragma once

#include "core/filter/filter_doubts.hpp"
#include "core/search/search.hpp"

#include <QObject>

namespace weft {

/// A tab's filter and its one search, which the event list and the timelines share.
class EventFilter : public QObject {
    Q_OBJECT

public:
    explicit EventFilter(Scheduler& scheduler) : scheduler_(scheduler) {}

    const Filter& filter() const { return filter_; }
    void set(Filter filter);

    /// Null while all events match.
    const Search* search() const { return search_.get(); }
    const SearchProgress& progress() const { return progress_; }
    bool isSearching() const { return search_ && (!progress_.done || examining_.pending()); }
    /// Where the filter does not fit the trace.
    const std::vector<FilterDoubt>& doubts() const { return doubts_; }
    /// More of the trace has been read.
    void update();

Q_SIGNALS:
    void changed();
    /// Also follows changed().
    void matchesChanged();
    /// There are doubts().
    void doubted();

private:
    void examine();

    Scheduler& scheduler_;
    Filter filter_;
    std::unique_ptr<Search> search_;
    SearchProgress progress_;
    std::vector<FilterDoubt> doubts_;
    Ticket examining_;
};

} // namespace weft
