#include "core/queries/timeline.hpp"

#include "core/index/tables/row_raster.hpp"
#include "core/queries/timeline_records.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

namespace {

RowPicture pictureOf(const Index& index, RowKey row, const RowRaster& raster) {
    RowPicture picture{.row = row};
    for (std::uint32_t rest = raster.states(); rest != 0; rest &= rest - 1) {
        const auto state = idAt<RowState>(static_cast<std::size_t>(std::countr_zero(rest)));
        const std::span<const float> shares = raster.shares(state);
        RowPicture::Layer layer{state, std::vector<std::uint8_t>(shares.size())};
        std::ranges::transform(shares, layer.shares.begin(), [](float share) {
            const auto level = static_cast<int>(share * 254 + (share > 0 ? 1.01F : 0));
            return static_cast<std::uint8_t>(std::min(level, 255));
        });
        picture.layers.push_back(std::move(layer));
    }
    picture.values.reserve(raster.labels().size());
    for (const std::uint32_t label : raster.labels())
        picture.values.push_back(sliceValue(index, row, label));
    for (const Stretch& stretch : raster.wideStretches())
        picture.slices.push_back(describeSlice(index, row, stretch));
    return picture;
}

} // namespace

Ticket requestTimeline(Scheduler& scheduler, TimelineQuery query, Receiver<TimelinePicture> receive) {
    RowRaster raster(query.range, query.width, query.minSliceWidth);
    return submitSteps(
        scheduler, Priority::Interactive,
        [raster, picture = TimelinePicture{std::move(query)}, receive = std::move(receive)](Chunk& chunk) mutable {
            while (picture.rows.size() < picture.query.rows.size()) {
                const RowKey row = picture.query.rows[picture.rows.size()];
                raster.draw(chunk.index().row(row));
                picture.rows.push_back(pictureOf(chunk.index(), row, raster));
                if (chunk.timeIsUp())
                    return false;
            }
            chunk.deliver(receive, std::move(picture));
            return true;
        });
}

Ticket requestSlice(Scheduler& scheduler, RowKey row, Timestamp time, SliceStep step,
                    Receiver<std::optional<Slice>> receive) {
    return submitQuery(scheduler, Priority::Interactive, std::move(receive), [=](const Chunk& chunk) {
        const RowReader reader = chunk.index().row(row);
        const std::uint32_t shown = ~stateBit(RowState::Absent);
        const auto stretch = step == SliceStep::At     ? reader.at(time)
                             : step == SliceStep::Next ? reader.after(time, shown)
                                                       : reader.before(time, shown);
        return stretch ? std::optional(describeSlice(chunk.index(), row, *stretch)) : std::nullopt;
    });
}

} // namespace weft
