#include "core/analysis/statistics/statistics.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/statistics/statistics_tables.hpp"

#include <deque>

namespace weft {

namespace {

class StatisticsWork {
public:
    StatisticsWork(const Index& index, const Scope& scope) {
        totals_.emplace_back(index, scope);
        if (!scope.threads.empty())
            totals_.emplace_back(index, Scope{.range = scope.range, .cpu = scope.cpu});
    }

    bool advance(const Chunk& chunk) { return totals_[finished_].advance(chunk) && ++finished_ == totals_.size(); }

    std::shared_ptr<const Statistics> result(const Index& index) const {
        return std::make_shared<Statistics>(
            Statistics{totals_.front().scope, layOut(index, totals_.front(), totals_.back())});
    }

private:
    /// The scope's, and if it leaves threads out, those of all threads.
    std::deque<RangeTotals> totals_;
    std::size_t finished_ = 0;
};

} // namespace

const FigureTable& Statistics::table(std::string_view name) const {
    return tables.at(std::ranges::find(tables, name, &FigureTable::name) - tables.begin());
}

Ticket requestStatistics(Scheduler& scheduler, Scope scope, Receiver<std::shared_ptr<const Statistics>> receive) {
    return submitAnalysis<StatisticsWork>(scheduler, Priority::Background, std::move(scope), std::move(receive));
}

} // namespace weft
