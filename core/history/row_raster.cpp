#include "core/history/row_raster.hpp"

#include <algorithm>

namespace weft {

namespace {

/// Calls `cover(pixel, share)` for each pixel that lies between `left` and `right`, which are within the row.
template <class Cover>
void forEachPixel(double left, double right, Cover cover) {
    for (auto pixel = static_cast<std::int64_t>(left); left < right; ++pixel) {
        const double edge = std::min(static_cast<double>(pixel + 1), right);
        cover(static_cast<std::size_t>(pixel), edge - left);
        left = edge;
    }
}

} // namespace

RowRaster::RowRaster(TimeRange range, int width, double blur, double minStretchWidth)
    : range_(range), width_(static_cast<std::size_t>(std::max(width, 0))),
      scale_(static_cast<double>(width_) / static_cast<double>(std::max(range.length(), Duration(1)).count())),
      blur_(blur), minStretchWidth_(minStretchWidth) {}

void RowRaster::draw(const RowReader& row) {
    states_ = 0;
    labels_.clear();
    wide_.clear();
    row.walk(range_, *this);
}

bool RowRaster::takes(const RowSummary& part) {
    const double left = pixelOf(part.range.begin);
    const double right = pixelOf(part.range.end);
    if (left < 0 || right > static_cast<double>(width_))
        return false;
    const bool inOnePixel = right <= static_cast<double>(static_cast<std::int64_t>(left) + 1);
    if (!inOnePixel && right - left > blur_)
        return false;
    const double perTime = 1 / static_cast<double>(part.range.length().count());
    part.forEachState([&](RowState state, Duration time) {
        if (state != RowState::Absent)
            spread(state, left, right, static_cast<double>(time.count()) * perTime);
    });
    if (part.dominantTime > Duration::zero())
        offerLabel(part.dominant.label, left, right, static_cast<double>(part.dominantTime.count()) * perTime);
    return true;
}

void RowRaster::visit(const Stretch& stretch) {
    const RowState state = stretch.value.state;
    if (state == RowState::Absent)
        return;
    const double left = std::max(pixelOf(stretch.range.begin), 0.0);
    const double right = std::min(pixelOf(stretch.range.end), static_cast<double>(width_));
    if (left >= right)
        return;
    spread(state, left, right, 1);
    if (labelColours(state))
        offerLabel(stretch.value.label, left, right, 1);
    if (right - left >= minStretchWidth_)
        wide_.push_back(stretch);
}

void RowRaster::spread(RowState state, double left, double right, double density) {
    std::vector<float>& shares = shares_[raw(state)];
    if ((states_ & stateBit(state)) == 0) {
        states_ |= stateBit(state);
        shares.assign(width_, 0);
    }
    forEachPixel(left, right,
                 [&](std::size_t pixel, double share) { shares[pixel] += static_cast<float>(share * density); });
}

void RowRaster::offerLabel(std::uint32_t label, double left, double right, double density) {
    if (labels_.empty()) {
        labels_.assign(width_, 0);
        labelShares_.assign(width_, 0);
    }
    forEachPixel(left, right, [&](std::size_t pixel, double cover) {
        const auto share = static_cast<float>(cover * density);
        if (labels_[pixel] == label) {
            labelShares_[pixel] += share;
        } else if (share > labelShares_[pixel]) {
            labels_[pixel] = label;
            labelShares_[pixel] = share;
        }
    });
}

} // namespace weft
