#pragma once

#include "core/filter/filter.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/state/row.hpp"
#include "core/wording/event_record.hpp"

#include <variant>

namespace weft {

struct SearchProgress {
    /// So far. They are found in time order, so a match's number is final.
    std::uint64_t matches = 0;
    /// From 0 to 1, of the events that have been read.
    double progress = 0;
    /// All events that have been read are searched.
    bool done = false;
    /// The threads that have a match, in ascending order. It is the same object while no thread is added.
    std::shared_ptr<const std::vector<ThreadId>> threads;
};

struct Match {
    /// Its row in the filtered list, from 0.
    std::uint64_t number = 0;
    Position position{};
    Timestamp time;
    ThreadId thread = ThreadId::None;
    CpuId cpu = CpuId::None;
};

enum class MatchStep : std::uint8_t {
    AtOrBefore, ///< The last match at or before the place, or the very first if there is none.
    Next,       ///< The first after it.
    Previous,   ///< The last before it.
};

struct MarkQuery {
    /// Rows of kind Thread and Cpu get marks; others stay empty.
    std::vector<RowKey> rows;
    /// As in TimelineQuery.
    TimeRange range;
    int width = 0;

    /// For a time within the range.
    std::size_t pixelOf(Timestamp time) const {
        const double share = static_cast<double>((time - range.begin).count()) /
                             static_cast<double>(std::max(range.length(), Duration(1)).count());
        return static_cast<std::size_t>(std::min(static_cast<int>(share * width), width - 1));
    }
};

struct MatchMarks {
    MarkQuery query;
    /// In the order of `query.rows`: for each pixel, whether it holds a match. Empty for a row that has none in view.
    std::vector<std::vector<bool>> rows;
    /// The same for all matches, whatever their row.
    std::vector<bool> all;
    /// Otherwise more follow: a wide range is delivered several times, filled from the left.
    bool done = false;
};

/// The events that match a filter, as a list that can be entered anywhere. It keeps a count for each stretch of the
/// trace and finds the matches again when asked, so its memory does not depend on their number.
///
/// Make it on the thread that owns tickets, and destroy it before the scheduler. That ends the search.
class Search {
public:
    /// Starts in the background. `onProgress` is called when the first matches are found, then some ten times a
    /// second, and when it is done.
    Search(Scheduler& scheduler, Filter filter, Receiver<SearchProgress> onProgress);
    ~Search();

    /// Call it whenever the trace's status changes, so that it goes on with the events that were read since. Once the
    /// trace is complete, a filter on what the trace may tell late (a thread's name or process) starts over, and the
    /// number of matches can then fall.
    void update();

    /// Up to `count` matches from number `first` on.
    Ticket requestPage(std::uint64_t first, std::uint32_t count, Receiver<std::vector<EventRecord>> receive) const;

    /// Searches on as far as need be. Empty if there is no such match.
    Ticket requestMatch(std::variant<Position, Timestamp> place, MatchStep step,
                        Receiver<std::optional<Match>> receive) const;

    Ticket requestMarks(MarkQuery query, Receiver<MatchMarks> receive) const;

private:
    class Results;
    class PageJob;
    class StepJob;
    class MarkJob;

    Scheduler* scheduler_;
    std::shared_ptr<Results> results_;
    Receiver<SearchProgress> onProgress_;
    Ticket counting_;
};

} // namespace weft
