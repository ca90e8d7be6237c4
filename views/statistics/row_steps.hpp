#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/analysis/scope.hpp"
#include "core/state/row.hpp"

#include <QString>

namespace weft {

class TraceModel;

/// Somewhere that a row of the statistics leads to.
struct RowStep {
    /// For a menu.
    QString text;
    std::function<void()> take;
};

/// For a row of a table that was made for `scope`. The first is the one that a double click takes.
std::vector<RowStep> stepsFrom(TraceModel& model, const FigureTable& table, std::uint32_t row, const Scope& scope);

} // namespace weft
