#include "views/time_graph/time_scale.hpp"

#include "views/model/trace_model.hpp"

#include <QStyle>
#include <QWidget>

#include <cmath>

namespace weft {

using namespace std::chrono_literals;

TimeScale TimeScale::of(const TraceModel& model, const QWidget& widget) {
    const int left = model.axis().nameWidth;
    const int scrollBar = widget.style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    return {model.visibleRange(), left, std::max(1, widget.width() - left - scrollBar)};
}

double TimeScale::exactX(Timestamp time) const {
    return left +
           static_cast<double>((time - range.begin).count()) * width / static_cast<double>(range.length().count());
}

int TimeScale::x(Timestamp time) const {
    if (time == range.end)
        return right() - 1;
    // The subtraction would overflow for the open ends of a slice.
    const Timestamp near = std::clamp(time, range.begin - range.length(), range.end + range.length());
    return static_cast<int>(std::floor(exactX(near)));
}

Timestamp TimeScale::timeAt(double x) const {
    const double share = std::clamp((x - left) / width, 0.0, 1.0);
    return range.begin + Duration(static_cast<std::int64_t>(share * static_cast<double>(range.length().count())));
}

QRect TimeScale::rect(TimeRange span, int top, int height) const {
    if (span.end < range.begin || span.begin > range.end)
        return {};
    const int from = std::max(left, x(span.begin));
    const int to = span.end >= range.end ? right() : x(span.end);
    return {from, top, std::max(1, to - from), height};
}

Ticks Ticks::of(const TraceModel& model, const TimeScale& scale, const QWidget& widget) {
    const int spacing = widget.fontMetrics().horizontalAdvance("+1000.5 ms") + 16;
    const double least = static_cast<double>(scale.range.length().count()) * std::min(1.0, 1.0 * spacing / scale.width);
    Ticks ticks{.step = 1ns, .unit = 1ns};
    for (int i = 0; static_cast<double>(ticks.step.count()) < least; ++i)
        ticks.step = i % 3 == 1 ? ticks.step / 2 * 5 : ticks.step * 2;
    while (ticks.unit < 1s && ticks.unit * 100 <= ticks.step)
        ticks.unit *= 1000;

    const bool wallClock = model.axis().wallClock;
    const Timestamp origin = wallClock ? Timestamp{} : model.extent().begin;
    const auto roundDown = [&](Timestamp from, Duration multiple) {
        const Duration rest = (scale.range.begin - from) % multiple;
        return scale.range.begin - (rest < 0ns ? rest + multiple : rest);
    };
    ticks.base = ticks.unit < 1s ? roundDown(origin, ticks.unit * 1000) : wallClock ? roundDown(origin, 1s) : origin;
    for (Timestamp time = roundDown(ticks.base, ticks.step); time <= scale.range.end; time += ticks.step)
        ticks.times.push_back(time);
    return ticks;
}

} // namespace weft
