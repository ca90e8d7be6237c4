#pragma once

#include "core/queries/rows.hpp"

// A RowKey holds for one index only. These names hold for the trace, and are stored.

namespace weft {

std::string resourceName(const RowCatalog& catalog, const ResourceRow& row);

/// Of any row that can be folded. Empty if the catalog lacks it.
std::string foldName(const RowCatalog& catalog, RowKey row);
/// For each name its row, if that has been read.
std::vector<std::optional<RowKey>> findFolds(const RowCatalog& catalog, const std::vector<std::string>& names);

} // namespace weft
