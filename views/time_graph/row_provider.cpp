#include "views/time_graph/row_provider.hpp"

#include <algorithm>

namespace weft {

int GraphGeometry::middle(std::size_t row) const {
    const int y = top(row) + rowHeight / 2;
    if (row < fixedRows)
        return y;
    return std::clamp(y, fixedRows > 0 ? fixedHeight() : -rowHeight, height + rowHeight);
}

std::optional<std::size_t> GraphGeometry::rowAt(int y) const {
    const auto row = static_cast<std::size_t>((y < fixedHeight() ? y : y + scroll) / rowHeight);
    return y >= 0 && row < rowCount ? std::optional(row) : std::nullopt;
}

std::vector<std::size_t> GraphGeometry::visibleRows(int margin) const {
    std::vector<std::size_t> rows;
    const auto first = fixedRows + static_cast<std::size_t>(std::max(0, scroll / rowHeight - margin));
    const int last = (scroll + height) / rowHeight + margin;
    for (std::size_t row = first; row < rowCount && static_cast<int>(row) <= last; ++row)
        rows.push_back(row);
    for (std::size_t row = 0; row < fixedRows; ++row)
        rows.push_back(row);
    return rows;
}

} // namespace weft
