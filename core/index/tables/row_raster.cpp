#include "core/index/tables/row_raster.hpp"

#include <algorithm>

namespace weft {

namespace {

/// Too little to be seen, but more than nothing.
constexpr double leastShare = 1e-9;

double nanoseconds(Duration time) {
    return static_cast<double>(time.count());
}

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

RowRaster::RowRaster(TimeRange range, int width, double minStretchWidth)
    : range_(range), width_(static_cast<std::size_t>(std::max(width, 0))),
      length_(nanoseconds(std::max(range.length(), Duration(1)))), minStretchWidth_(minStretchWidth) {}

void RowRaster::draw(const RowReader& row) {
    states_ = 0;
    labels_.clear();
    wide_.clear();
    row.walk(range_, *this);
}

double RowRaster::pixelOf(Timestamp time) const {
    // Dividing last keeps a time on a pixel's edge from spilling over it.
    return nanoseconds(time - range_.begin) * static_cast<double>(width_) / length_;
}

bool RowRaster::takes(const RowSummary& part) {
    const double left = pixelOf(part.range.begin);
    const double right = pixelOf(part.range.end);
    if (left < 0 || left >= right || right > static_cast<double>(width_))
        return false;
    const auto pixel = static_cast<std::size_t>(left);
    if (right > static_cast<double>(pixel + 2))
        return false;
    if (right > static_cast<double>(pixel + 1)) {
        divide(part, pixel);
        return true;
    }
    const double scale = static_cast<double>(width_) / length_;
    part.forEachState([&](RowState state, Duration time) { add(state, pixel, nanoseconds(time) * scale); });
    if (part.hasDominant())
        offerLabel(part.dominant.label, pixel, nanoseconds(part.dominantTime) * scale);
    return true;
}

void RowRaster::divide(const RowSummary& part, std::size_t pixel) {
    const RowLayout layout = part.layout();
    const double scale = static_cast<double>(width_) / length_;
    const auto edge = static_cast<double>(pixel + 1);
    const auto isLeft = [&](TimeRange extent) { return pixelOf(extent.end) <= edge; };
    const auto isRight = [&](TimeRange extent) { return pixelOf(extent.begin) >= edge; };

    // What occurs on both sides fills the room that the rest leaves.
    double room = edge - pixelOf(part.range.begin);
    double onBothSides = leastShare;
    part.forEachState([&](RowState state, Duration time) {
        if (isLeft(layout.extents[raw(state)]))
            room -= nanoseconds(time) * scale;
        else if (!isRight(layout.extents[raw(state)]))
            onBothSides += nanoseconds(time) * scale;
    });
    const double division = std::clamp(room / onBothSides, leastShare, 1 - leastShare);
    const auto distribute = [&](TimeRange extent, Duration time, auto take) {
        const double leftPart = isLeft(extent) ? 1 : isRight(extent) ? 0 : division;
        if (leftPart > 0)
            take(pixel, nanoseconds(time) * scale * leftPart);
        if (leftPart < 1)
            take(pixel + 1, nanoseconds(time) * scale * (1 - leftPart));
    };

    part.forEachState([&](RowState state, Duration time) {
        distribute(layout.extents[raw(state)], time, [&](std::size_t to, double share) {
            add(state, to, share);
            // It needs a colour, also on a side that the dominant label does not reach.
            if (labelColours(state))
                offerLabel(to == pixel ? layout.firstLabel : layout.lastLabel, to, share * leastShare);
        });
    });
    if (part.hasDominant())
        distribute(layout.dominant, part.dominantTime,
                   [&](std::size_t to, double share) { offerLabel(part.dominant.label, to, share); });
}

void RowRaster::visit(const Stretch& stretch) {
    const RowState state = stretch.value.state;
    if (state == RowState::Absent || stretch.range.begin >= std::max(range_.end, range_.begin + Duration(1)))
        return;
    const double left = std::max(pixelOf(stretch.range.begin), 0.0);
    const double right = std::min(pixelOf(stretch.range.end), static_cast<double>(width_));
    if (left >= right)
        return;
    const std::span<float> shares = sharesToFill(state);
    forEachPixel(left, right, [&](std::size_t pixel, double share) { shares[pixel] += static_cast<float>(share); });
    if (labelColours(state))
        forEachPixel(left, right,
                     [&](std::size_t pixel, double share) { offerLabel(stretch.value.label, pixel, share); });
    if (right - left >= minStretchWidth_)
        wide_.push_back(stretch);
}

std::span<float> RowRaster::sharesToFill(RowState state) {
    std::vector<float>& shares = shares_[raw(state)];
    if ((states_ & stateBit(state)) == 0) {
        states_ |= stateBit(state);
        shares.assign(width_, 0);
    }
    return shares;
}

void RowRaster::add(RowState state, std::size_t pixel, double share) {
    if (state != RowState::Absent)
        sharesToFill(state)[pixel] += static_cast<float>(share);
}

void RowRaster::offerLabel(std::uint32_t label, std::size_t pixel, double share) {
    if (labels_.empty()) {
        labels_.assign(width_, 0);
        labelShares_.assign(width_, 0);
    }
    if (labels_[pixel] == label) {
        labelShares_[pixel] += static_cast<float>(share);
    } else if (share > labelShares_[pixel]) {
        labels_[pixel] = label;
        labelShares_[pixel] = static_cast<float>(share);
    }
}

} // namespace weft
