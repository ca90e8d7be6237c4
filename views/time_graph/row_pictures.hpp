#pragma once

#include "core/queries/rows.hpp"
#include "core/queries/timeline.hpp"
#include "views/common/theme.hpp"

#include <QImage>

#include <bitset>
#include <map>

namespace weft {

using StateSet = std::bitset<rowStateCount>;

/// A time in which a CPU's events are missing, as exact as a pixel.
struct Gap {
    CpuId cpu = CpuId::None;
    RowState state = RowState::Lost;
    TimeRange range;
};

/// The last answer to a graph's query, ready to be drawn at any scale.
struct RowPictures {
    struct Row {
        QImage bars;
        std::vector<Slice> slices;
    };

    RowPictures() = default;
    RowPictures(TimelinePicture picture, int barHeight, const Theme& theme);

    TimeRange range;
    std::map<RowKey, Row> rows;
    std::vector<Gap> gaps;
    /// The gaps of all CPUs together.
    std::vector<Gap> mergedGaps;
    /// Of events that tell nothing of threads.
    std::vector<Gap> otherLosses;
    StateSet states;
};

/// The catalog's rows of one kind.
std::vector<RowKey> rowsOfKind(const RowCatalog& catalog, RowKind kind);

} // namespace weft
