#pragma once

#include "core/analysis/statistics/statistics.hpp"
#include "core/queries/thread_choice.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

namespace weft::test {

using StatisticsPointer = std::shared_ptr<const Statistics>;

inline StatisticsPointer statisticsOf(OpenedTrace& trace, const Scope& scope = {}) {
    return trace.ask<StatisticsPointer>(requestStatistics, scope);
}

inline TimeRange nanoseconds(std::int64_t begin, std::int64_t end) {
    return {timestampFromNs(begin), timestampFromNs(end)};
}

/// The last thread that fits.
inline ThreadId threadFitting(OpenedTrace& trace, const ThreadChoice& choice) {
    const auto threads = trace.ask<std::vector<ChosenThread>>(requestChosenThreads, choice, Scope().range);
    REQUIRE(!threads.empty());
    return threads.back().id;
}

/// A figure of the row whose first column reads `name`.
inline std::int64_t figure(const FigureTable& table, const std::string& name, std::string_view key) {
    CAPTURE(table.name, name, std::string(key));
    std::size_t row = 0;
    while (row < table.size() && table.columns.front().display(row) != name)
        ++row;
    REQUIRE(row < table.size());
    REQUIRE(table.find(key));
    return table.find(key)->numbers[row];
}

} // namespace weft::test
