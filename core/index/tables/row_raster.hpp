#pragma once

#include "core/index/tables/row_reader.hpp"

namespace weft {

/// How much of each pixel's time a row spends in each state. A pixel has exactly the states that occur in its time.
/// Their shares are estimated only where a summary lies across the edge between two pixels, which saves opening it.
class RowRaster {
public:
    /// One object serves for row after row.
    RowRaster(TimeRange range, int width, double minStretchWidth);

    void draw(const RowReader& row);

    /// A bit per state that occurs, without Absent.
    std::uint32_t states() const { return states_; }
    /// For a state that occurs: from 0 to 1 for each pixel.
    std::span<const float> shares(RowState state) const { return {shares_[raw(state)].data(), width_}; }
    /// For each pixel the label of its longest Busy, Call or Level stretch. Empty if the row has none.
    std::span<const std::uint32_t> labels() const { return labels_; }
    /// Those of at least `minStretchWidth` pixels.
    const std::vector<Stretch>& wideStretches() const { return wide_; }

    // For RowReader::walk().
    bool takes(const RowSummary& part);
    void visit(const Stretch& stretch);

private:
    double pixelOf(Timestamp time) const;
    /// `part` lies in `pixel` and the next.
    void divide(const RowSummary& part, std::size_t pixel);
    std::span<float> sharesToFill(RowState state);
    void add(RowState state, std::size_t pixel, double share);
    void offerLabel(std::uint32_t label, std::size_t pixel, double share);

    TimeRange range_;
    std::size_t width_;
    /// Of the range, in nanoseconds.
    double length_;
    double minStretchWidth_;
    std::uint32_t states_ = 0;
    std::array<std::vector<float>, rowStateCount> shares_;
    std::vector<std::uint32_t> labels_;
    std::vector<float> labelShares_;
    std::vector<Stretch> wide_;
};

} // namespace weft
