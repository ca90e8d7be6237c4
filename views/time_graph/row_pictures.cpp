#include "views/time_graph/row_pictures.hpp"

#include "views/time_graph/bar_image.hpp"
#include "views/time_graph/time_scale.hpp"

namespace weft {

namespace {

void appendGaps(std::vector<Gap>& gaps, CpuId cpu, const RowPicture::Layer& layer, const TimeScale& scale) {
    for (const TimeRange& run : scale.runsOf(layer.shares))
        gaps.push_back({cpu, layer.state, run});
}

} // namespace

RowPictures::RowPictures(TimelinePicture picture, int barHeight, const Theme& theme) : range(picture.query.range) {
    const TimeScale scale{range, 0, picture.query.width};
    std::map<RowState, RowPicture::Layer, std::greater<>> anyCpu;
    for (RowPicture& row : picture.rows) {
        for (const RowPicture::Layer& layer : row.layers) {
            states.set(raw(layer.state));
            if (row.row.kind == RowKind::OtherLosses)
                appendGaps(otherLosses, CpuId{row.row.owner}, layer, scale);
            if (row.row.kind != RowKind::Gaps)
                continue;
            appendGaps(gaps, CpuId{row.row.owner}, layer, scale);
            auto& merged = anyCpu.try_emplace(layer.state, layer).first->second.shares;
            std::transform(merged.begin(), merged.end(), layer.shares.begin(), merged.begin(), std::bit_or<>());
        }
        if (showsGaps(row.row.kind))
            continue;
        Row& drawn = rows[row.row];
        drawn.bars = drawBars(row, range, {scale.width, barHeight}, theme);
        drawn.slices = std::move(row.slices);
    }
    for (const auto& [state, layer] : anyCpu)
        appendGaps(mergedGaps, CpuId::None, layer, scale);
}

std::vector<RowKey> rowsOfKind(const RowCatalog& catalog, RowKind kind) {
    std::vector<RowKey> rows;
    for (const ResourceRow& resource : catalog.resources) {
        if (resource.key.kind == kind)
            rows.push_back(resource.key);
    }
    return rows;
}

} // namespace weft
