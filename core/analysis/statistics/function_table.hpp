#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/queries/symbols.hpp"

#include <algorithm>

namespace weft {

/// The index knows a function by its address. This puts symbols into the column `name`, and moves what it held to a
/// new column, `address`.
inline void nameFunctions(FigureTable& table, const FunctionNames& names) {
    FigureColumn& named = *std::ranges::find(table.columns, "name", &FigureColumn::key);
    FigureColumn addresses{{"address", "Address", Unit::Text, true}, {}, named.texts};
    for (std::string& text : named.texts)
        text = names.nameOf(text);
    table.columns.push_back(std::move(addresses));
}

} // namespace weft
