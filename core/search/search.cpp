#include "core/search/search.hpp"

#include "core/scheduler/pacing.hpp"
#include "core/search/match_finder.hpp"
#include "core/search/stretches.hpp"
#include "core/wording/describe_event.hpp"

namespace weft {

using Detail = MatchFinder::Detail;

/// The counts that a search's jobs share, on the scheduler's thread. Whichever needs the next one makes it.
class Search::Results {
public:
    explicit Results(Filter filter) : filter_(std::move(filter)), finder_(filter_, Detail::Marks) {}

    const Filter& filter() const { return filter_; }

    /// Forgets what the events that were read since may have changed. Each step begins with it.
    void catchUp(const Index& index) {
        if (index.complete && !wasComplete_ && dependsOnLaterEvents(filter_)) {
            finder_ = MatchFinder(filter_, Detail::Marks);
            before_.resize(1);
            hasMatch_.clear();
            threads_.reset();
        } else if (index.events != events_) {
            before_.resize(std::min(before_.size(), Stretches(index).holding(end_) + 1));
        }
        wasComplete_ = index.complete;
        events_ = index.events;
        end_ = index.events > 0 ? index.range.end : Timestamp::min();
    }

    /// Counts until `isEnough()` or the end. False if the chunk's time is up before.
    template <class IsEnough>
    bool countUntil(const Chunk& chunk, IsEnough isEnough) {
        while (!isEnough() && counted() < Stretches(chunk.index()).size()) {
            if (chunk.timeIsUp())
                return false;
            countNext(chunk);
        }
        return true;
    }

    std::size_t counted() const { return before_.size() - 1; }
    std::uint64_t matches() const { return before_.back(); }
    std::uint64_t matchesBefore(std::size_t stretch) const { return before_[stretch]; }
    bool rulesOut(std::size_t stretch) const { return stretch < counted() && before_[stretch] == before_[stretch + 1]; }

    /// Calls `visit(event, state)` for the matches from `first` on, which has been counted, to the end of its stretch.
    void visitFrom(const Chunk& chunk, MatchFinder& finder, std::uint64_t first, MatchFinder::Visitor visit) const {
        const auto stretch = static_cast<std::size_t>(std::ranges::upper_bound(before_, first) - before_.begin()) - 1;
        std::uint64_t number = before_[stretch];
        finder.find(chunk, Stretches(chunk.index()).rangeOf(stretch), [&](const Event& event, const State* state) {
            return (number++ < first || visit(event, state)) && number < before_[stretch + 1];
        });
    }

    SearchProgress progress(const Index& index) {
        if (!threads_) {
            std::vector<ThreadId> threads;
            for (std::size_t thread = 0; thread < hasMatch_.size(); ++thread)
                if (hasMatch_[thread])
                    threads.push_back(idAt<ThreadId>(thread));
            threads_ = std::make_shared<const std::vector<ThreadId>>(std::move(threads));
        }
        const Stretches stretches(index);
        return {matches(), static_cast<double>(counted()) / static_cast<double>(stretches.size()),
                counted() == stretches.size(), threads_};
    }

private:
    void countNext(const Chunk& chunk) {
        hasMatch_.resize(std::max(hasMatch_.size(), chunk.index().tables.threads.records().size()));
        std::uint64_t count = matches();
        finder_.find(chunk, Stretches(chunk.index()).rangeOf(counted()), [&](const Event& event, const State*) {
            ++count;
            if (event.thread && !hasMatch_.at(raw(event.thread->id))) {
                hasMatch_[raw(event.thread->id)] = true;
                threads_.reset();
            }
            return true;
        });
        before_.push_back(count);
    }

    const Filter filter_;
    MatchFinder finder_;
    /// The matches before each stretch that has been counted, and before the next.
    std::vector<std::uint64_t> before_{0};
    /// By ThreadId.
    std::vector<bool> hasMatch_;
    std::shared_ptr<const std::vector<ThreadId>> threads_;

    // Of the index as it was last seen.
    bool wasComplete_ = false;
    std::uint64_t events_ = 0;
    Timestamp end_ = Timestamp::min();
};

class Search::PageJob : public Job {
public:
    PageJob(std::shared_ptr<Results> results, std::uint64_t first, std::uint32_t count,
            Receiver<std::vector<EventRecord>> receive)
        : results_(std::move(results)), finder_(results_->filter(), Detail::Records), first_(first), count_(count),
          receive_(std::move(receive)) {}

    bool step(Chunk& chunk) override {
        results_->catchUp(chunk.index());
        while (records_.size() < count_) {
            const std::uint64_t next = first_ + records_.size();
            if (chunk.timeIsUp() || !results_->countUntil(chunk, [&] { return results_->matches() > next; }))
                return false;
            if (next >= results_->matches())
                break;
            results_->visitFrom(chunk, finder_, next, [&](const Event& event, const State* state) {
                records_.push_back(describeEvent(chunk.index(), event, state));
                return records_.size() < count_;
            });
            // While a trace is read, a thread's name can have been told since the count.
            if (first_ + records_.size() == next)
                break;
        }
        chunk.deliver(receive_, std::move(records_));
        return true;
    }

private:
    std::shared_ptr<Results> results_;
    MatchFinder finder_;
    std::uint64_t first_;
    std::uint32_t count_;
    Receiver<std::vector<EventRecord>> receive_;
    std::vector<EventRecord> records_;
};

class Search::StepJob : public Job {
public:
    StepJob(std::shared_ptr<Results> results, std::variant<Position, Timestamp> place, MatchStep step,
            Receiver<std::optional<Match>> receive)
        : results_(std::move(results)), finder_(results_->filter(), Detail::Records), place_(place), step_(step),
          receive_(std::move(receive)) {}

    bool step(Chunk& chunk) override {
        results_->catchUp(chunk.index());
        if (!time_)
            time_ = timeOfPlace(chunk);
        if (!earlier_) {
            const std::size_t stretch = Stretches(chunk.index()).holding(*time_);
            if (!results_->countUntil(chunk, [&] { return results_->counted() >= stretch; }))
                return false;
            earlier_ = results_->matchesBefore(stretch) + earlierIn(chunk, stretch);
        }
        if (step_ == MatchStep::Previous && *earlier_ == 0)
            return finish(chunk, std::nullopt);

        const std::uint64_t number = step_ == MatchStep::Next || *earlier_ == 0 ? *earlier_ : *earlier_ - 1;
        if (!results_->countUntil(chunk, [&] { return results_->matches() > number; }))
            return false;
        std::optional<Match> match;
        if (number < results_->matches())
            results_->visitFrom(chunk, finder_, number, [&](const Event& event, const State*) {
                match = {number, event.position, event.time, event.thread ? event.thread->id : ThreadId::None,
                         event.cpu};
                return false;
            });
        return finish(chunk, match);
    }

private:
    Timestamp timeOfPlace(const Chunk& chunk) const {
        if (const auto* time = std::get_if<Timestamp>(&place_))
            return *time;
        chunk.replay().seek(std::get<Position>(place_));
        const Event* event = chunk.replay().next();
        return event ? event->time : Timestamp::max();
    }

    /// The matches before the place, and unless the step is Previous those at it.
    std::uint64_t earlierIn(const Chunk& chunk, std::size_t stretch) {
        std::uint64_t count = 0;
        const TimeRange range = Stretches(chunk.index()).rangeOf(stretch, {Timestamp::min(), *time_});
        finder_.find(chunk, range, [&](const Event& event, const State*) {
            const auto* position = std::get_if<Position>(&place_);
            const auto order = position ? event.position <=> *position : event.time <=> *time_;
            const bool isEarlier = step_ == MatchStep::Previous ? std::is_lt(order) : std::is_lteq(order);
            count += isEarlier ? 1 : 0;
            return isEarlier;
        });
        return count;
    }

    bool finish(Chunk& chunk, std::optional<Match> match) const {
        chunk.deliver(receive_, match);
        return true;
    }

    std::shared_ptr<Results> results_;
    MatchFinder finder_;
    std::variant<Position, Timestamp> place_;
    MatchStep step_;
    Receiver<std::optional<Match>> receive_;
    std::optional<Timestamp> time_;
    std::optional<std::uint64_t> earlier_;
};

class Search::MarkJob : public Job {
public:
    MarkJob(std::shared_ptr<Results> results, MarkQuery query, Receiver<MatchMarks> receive)
        : results_(std::move(results)), finder_(results_->filter(), Detail::Marks),
          walk_(query.range), marks_{std::move(query)}, receive_(std::move(receive)) {
        marks_.rows.resize(marks_.query.rows.size());
        marks_.all.resize(static_cast<std::size_t>(std::max(marks_.query.width, 0)));
        for (std::size_t row = 0; row < marks_.rows.size(); ++row) {
            const RowKey key = marks_.query.rows[row];
            if (key.kind == RowKind::Thread || key.kind == RowKind::Cpu)
                (key.kind == RowKind::Thread ? rowOfThread_ : rowOfCpu_).try_emplace(key.owner, row);
        }
    }

    bool step(Chunk& chunk) override {
        results_->catchUp(chunk.index());
        do
            marks_.done =
                marks_.all.empty() || !walk_.advance(chunk.index(), [&](TimeRange range) { mark(chunk, range); });
        while (!marks_.done && !chunk.timeIsUp());
        if (marks_.done || pace_.isDue())
            chunk.deliver(receive_, withRepeatedRows());
        return marks_.done;
    }

private:
    using RowNumbers = absl::flat_hash_map<std::uint32_t, std::size_t>;

    void mark(const Chunk& chunk, TimeRange range) {
        if (results_->rulesOut(Stretches(chunk.index()).holding(range.begin)))
            return;
        finder_.find(chunk, range, [&](const Event& event, const State*) {
            const std::size_t pixel = marks_.query.pixelOf(event.time);
            marks_.all[pixel] = true;
            markRow(rowOfCpu_, raw(event.cpu), pixel);
            if (event.thread)
                markRow(rowOfThread_, raw(event.thread->id), pixel);
            return true;
        });
    }

    void markRow(const RowNumbers& rows, std::uint32_t owner, std::size_t pixel) {
        const auto found = rows.find(owner);
        if (found == rows.end())
            return;
        std::vector<bool>& row = marks_.rows[found->second];
        if (row.empty())
            row.resize(marks_.all.size());
        row[pixel] = true;
    }

    /// A pinned row is asked for twice.
    MatchMarks withRepeatedRows() const {
        MatchMarks marks = marks_;
        for (std::size_t row = 0; row < marks.rows.size(); ++row)
            if (const RowKey key = marks.query.rows[row]; key.kind == RowKind::Thread || key.kind == RowKind::Cpu)
                marks.rows[row] = marks_.rows[(key.kind == RowKind::Thread ? rowOfThread_ : rowOfCpu_).at(key.owner)];
        return marks;
    }

    std::shared_ptr<Results> results_;
    MatchFinder finder_;
    StretchWalk walk_;
    MatchMarks marks_;
    Receiver<MatchMarks> receive_;
    RowNumbers rowOfThread_;
    RowNumbers rowOfCpu_;
    Pace pace_;
};

Search::Search(Scheduler& scheduler, Filter filter, Receiver<SearchProgress> onProgress)
    : scheduler_(&scheduler), results_(std::make_shared<Results>(std::move(filter))),
      onProgress_(std::move(onProgress)) {
    update();
}

Search::~Search() = default;

void Search::update() {
    counting_ = submitSteps(
        *scheduler_, Priority::Background,
        [results = results_, receive = onProgress_, pace = Pace(), hasReported = false](Chunk& chunk) mutable {
            results->catchUp(chunk.index());
            const bool done = results->countUntil(chunk, [] { return false; });
            const bool hasNews = results->matches() > 0 && !std::exchange(hasReported, true);
            if (done || hasNews || pace.isDue())
                chunk.deliver(receive, results->progress(chunk.index()));
            return done;
        });
}

Ticket Search::requestPage(std::uint64_t first, std::uint32_t count, Receiver<std::vector<EventRecord>> receive) const {
    return scheduler_->submit(std::make_unique<PageJob>(results_, first, count, std::move(receive)), Priority::Normal);
}

Ticket Search::requestMatch(std::variant<Position, Timestamp> place, MatchStep step,
                            Receiver<std::optional<Match>> receive) const {
    return scheduler_->submit(std::make_unique<StepJob>(results_, place, step, std::move(receive)), Priority::Normal);
}

Ticket Search::requestMarks(MarkQuery query, Receiver<MatchMarks> receive) const {
    return scheduler_->submit(std::make_unique<MarkJob>(results_, std::move(query), std::move(receive)),
                              Priority::Background);
}

} // namespace weft
