#pragma once

#include "core/base/time.hpp"

#include <QRect>

#include <vector>

class QWidget;

namespace weft {

class TraceModel;

/// Marks and arrows keep their right places during a zoom, so new ones wait this long and leave the time to the bars.
constexpr std::chrono::milliseconds pauseInGesture{45};

/// Maps times to a widget's pixels and back. Differences are taken in integers first: a double cannot hold an epoch
/// time to the nanosecond.
struct TimeScale {
    TimeRange range;
    int left = 0;
    int width = 1;

    /// The shared axis as it lies in `widget`: right of the names and left of a scroll bar.
    static TimeScale of(const TraceModel& model, const QWidget& widget);

    int right() const { return left + width; }
    /// Not clamped.
    double exactX(Timestamp time) const;
    /// The pixel that holds `time`, kept near the widget because QPainter fails on far coordinates.
    int x(Timestamp time) const;
    Timestamp timeAt(double x) const;
    /// The visible part of `span`, at least one pixel wide; empty if it is out of sight.
    QRect rect(TimeRange span, int top, int height) const;

    /// The times of the stretches of pixels that are set, the first pixel being at `left`.
    template <class Pixels>
    std::vector<TimeRange> runsOf(const Pixels& pixels) const {
        std::vector<TimeRange> runs;
        for (std::size_t from = 0, to = 0; from < pixels.size(); from = ++to) {
            while (to < pixels.size() && pixels[to])
                ++to;
            // The middle of a pixel maps back to it in spite of rounding.
            if (to > from)
                runs.push_back(
                    {timeAt(left + 0.5 + static_cast<double>(from)), timeAt(left + 0.5 + static_cast<double>(to))});
        }
        return runs;
    }
};

/// Round times for a ruler and its grid.
struct Ticks {
    /// Labels give the offset from this time.
    Timestamp base;
    Duration step{};
    /// What the labels count in: 1 ns, 1 µs, 1 ms or 1 s.
    Duration unit{};
    std::vector<Timestamp> times;

    static Ticks of(const TraceModel& model, const TimeScale& scale, const QWidget& widget);
};

} // namespace weft
