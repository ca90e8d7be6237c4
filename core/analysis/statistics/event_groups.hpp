#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/scope.hpp"
#include "core/filter/filter.hpp"
#include "core/filter/subject.hpp"
#include "core/scheduler/scheduler.hpp"

namespace weft {

struct Grouping {
    /// As they were typed, and what they mean.
    std::vector<std::string> words;
    std::vector<Subject> subjects;

    /// Reads `comm, fields.ret`. Throws InputError.
    static Grouping parse(std::string_view text);
};

struct GroupQuery {
    Scope scope;
    Grouping grouping;
    Filter filter;
};

constexpr std::size_t maxEventGroups = 200'000;

/// Counts the matching events by the values of some subjects, in a table with the largest group first. The count
/// ends with an empty result as soon as there are more than `maxEventGroups`. It replays the range, unless the periods'
/// sums tell all.
Ticket requestEventGroups(Scheduler& scheduler, GroupQuery query, Receiver<std::optional<FigureTable>> receive);

/// Says why a count has ended without a result.
std::string tooManyGroups();

/// The filter for the events of one row of such a table, as far as their values are known.
std::string groupFilter(const FigureTable& groups, std::size_t row);

} // namespace weft
