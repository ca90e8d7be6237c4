#include "core/analysis/statistics.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/statistics_tables.hpp"

namespace weft {

namespace {

struct StatisticsWork : RangeTotals {
    using RangeTotals::RangeTotals;

    std::shared_ptr<const Statistics> result(const Index& index) const {
        return std::make_shared<Statistics>(Statistics{scope, layOut(index, *this)});
    }
};

} // namespace

const FigureTable& Statistics::table(std::string_view name) const {
    return tables.at(std::ranges::find(tables, name, &FigureTable::name) - tables.begin());
}

Ticket requestStatistics(Scheduler& scheduler, Scope scope, Receiver<std::shared_ptr<const Statistics>> receive) {
    return submitAnalysis<StatisticsWork>(scheduler, Priority::Background, std::move(scope), std::move(receive));
}

} // namespace weft
