#include "views/analysis/charts.hpp"

#include "core/base/text.hpp"
#include "views/common/text.hpp"
#include "views/common/theme.hpp"
#include "views/model/trace_model.hpp"

#include <QAreaSeries>
#include <QBarSet>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QHorizontalBarSeries>
#include <QLineSeries>
#include <QPainter>
#include <QScatterSeries>
#include <QStackedBarSeries>

#include <cmath>

namespace weft {

namespace {

using Label = std::function<QString(double)>;

struct Ticks {
    double low = 0;
    double high = 1;
    /// In ascending order. Plain text.
    std::vector<std::pair<double, QString>> labels;
};

QFont smallFont() {
    QFont font;
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

int labelsThatFit(Qt::Orientation direction, QSize room) {
    const QFontMetrics metrics(smallFont());
    return std::max(2, direction == Qt::Horizontal ? room.width() / (metrics.horizontalAdvance('0') * 12)
                                                   : room.height() / (metrics.height() * 5 / 2));
}

/// At multiples of 1, 2 or 5 times a power of ten.
Ticks roundTicks(double low, double high, int most, double leastStep, const Label& label) {
    const double wanted = std::max((high - low) / most, leastStep);
    double step = std::pow(10, std::floor(std::log10(wanted)));
    step *= step >= wanted ? 1 : 2 * step >= wanted ? 2 : 5 * step >= wanted ? 5 : 10;
    Ticks ticks{low, high};
    for (auto count = std::llround(std::ceil(low / step)); double(count) * step <= high; ++count)
        ticks.labels.emplace_back(double(count) * step, label(double(count) * step));
    return ticks;
}

/// The axis holds logarithms to the base 10; `label` gets the value itself.
Ticks decadeTicks(double low, double high, int most, const Label& label) {
    return roundTicks(low, high, most, 1, [&](double exponent) { return label(std::pow(10, exponent)); });
}

QString roundDuration(double ns) {
    const auto [unit, name] = ns >= 1e9   ? std::pair(1e9, " s")
                              : ns >= 1e6 ? std::pair(1e6, " ms")
                              : ns >= 1e3 ? std::pair(1e3, " µs")
                                          : std::pair(1.0, " ns");
    return ns == 0 ? "0" : QString::number(ns / unit, 'g', 12) + name;
}

QString amountText(Unit unit, double amount) {
    const auto whole = static_cast<std::uint64_t>(std::llround(amount));
    return unit == Unit::Length  ? durationText(Duration(whole))
           : unit == Unit::Bytes ? displayText(formatBytes(whole))
                                 : countText(whole);
}

double logarithm(Duration duration) {
    return std::log10(std::max<double>(double(duration.count()), 1));
}

/// Its values are nanoseconds from the range's begin. Labels count from the trace's, as the ruler does.
Ticks timeTicks(const TraceModel& model, TimeRange range, QSize room) {
    const auto offset = double((range.begin - model.extent().begin).count());
    const auto length = double(std::max<std::int64_t>(range.length().count(), 1));
    // Far into the trace and zoomed in, those would be too long.
    const double base = offset > 1e4 * length ? 0 : offset;
    Ticks ticks = roundTicks(base, base + length, labelsThatFit(Qt::Horizontal, room), 1,
                             [&](double ns) { return (base == offset ? "" : "+") + roundDuration(ns); });
    for (auto& [value, text] : ticks.labels)
        value -= base;
    return {0, length, ticks.labels};
}

/// For all series that the chart has.
QCategoryAxis& addAxis(QChart& chart, const Theme& theme, Qt::Alignment side, const Ticks& ticks) {
    auto* axis = new QCategoryAxis;
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setStartValue(ticks.low - 1);
    for (const auto& [value, text] : ticks.labels) {
        // Labels are rich text, and one that repeats another would be dropped.
        QString label = text.toHtmlEscaped();
        while (axis->categoriesLabels().contains(label))
            label += QChar(0x200B);
        axis->append(label, value);
    }
    chart.addAxis(axis, side);
    for (QAbstractSeries* series : chart.series())
        series->attachAxis(axis);
    axis->setRange(ticks.low, ticks.high);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(smallFont());
    axis->setLabelsColor(theme.dimText);
    axis->setTitleFont(smallFont());
    axis->setTitleBrush(theme.dimText);
    axis->setGridLineColor(theme.grid);
    axis->setLineVisible(false);
    return *axis;
}

void setCaption(QChart& chart, const Theme& theme, const QString& text) {
    chart.setTitle(text.toHtmlEscaped());
    chart.setTitleFont(smallFont());
    chart.setTitleBrush(theme.dimText);
    chart.setMargins({2, 0, 10, 0});
}

QBarSet* barSet(const QColor& colour) {
    auto* set = new QBarSet({});
    set->setColor(colour);
    set->setPen(QPen(colour, 0));
    return set;
}

/// Which of `count` equal parts holds `share`; -1 outside.
int partAt(double share, std::size_t count) {
    return share >= 0 && share < 1 ? static_cast<int>(share * double(count)) : -1;
}

QColor colourOf(const UsageCurve& curve, std::size_t index, UsageUnit unit, const Theme& theme) {
    if (curve.process)
        return theme.identityColour(*curve.process);
    if (unit == UsageUnit::Cpus)
        return blend(theme.background, theme.text, 0.16);
    return index < 2 ? theme.look(curve.name.ends_with("reads") ? RowState::Reading : RowState::Writing)
                           .colour.darker(100 + 12 * int(index))
                     : theme.identityColour(static_cast<std::uint32_t>(index));
}

/// A process has its colour of the timeline. Where `earlier` curves of the chart have that too, stripes tell them
/// apart.
QBrush curveBrush(const QColor& colour, std::ptrdiff_t earlier) {
    constexpr std::array stripes{Qt::BDiagPattern, Qt::HorPattern, Qt::FDiagPattern, Qt::VerPattern};
    if (earlier == 0)
        return colour;
    QImage tile(8, 8, QImage::Format_RGB32);
    tile.fill(colour);
    QPainter(&tile).fillRect(tile.rect(), QBrush(inkOn(colour), stripes[(earlier - 1) % stripes.size()]));
    return tile;
}

QString usageText(UsageUnit unit, double value) {
    return unit == UsageUnit::Cpus ? QString::number(std::round(value * 1000) / 10) + '%'
                                   : amountText(Unit::Bytes, value) + "/s";
}

/// Returns the height of the stack.
double stackCurves(QChart& chart, const Theme& theme, const Usage& usage, UsageUnit unit) {
    std::vector<double> tops(usage.curves.front().values.size());
    const auto outline = [&](QObject* owner) {
        QList<QPointF> points;
        for (std::size_t step = 0; step < tops.size(); ++step)
            for (const std::size_t edge : {step, step + 1})
                points.append(
                    {double(std::min(usage.step * std::int64_t(edge), usage.range.length()).count()), tops[step]});
        auto* line = new QLineSeries(owner);
        line->replace(points);
        return line;
    };
    std::vector<QColor> colours;
    for (std::size_t index = 0; index < usage.curves.size(); ++index) {
        const UsageCurve& curve = usage.curves[index];
        auto* area = new QAreaSeries;
        area->setLowerSeries(outline(area));
        std::transform(tops.begin(), tops.end(), curve.values.begin(), tops.begin(), std::plus());
        area->setUpperSeries(outline(area));
        area->setName(htmlText(curve.name));
        chart.addSeries(area);
        area->setPen(QPen(withAlpha(theme.background, 170), 0));
        const QColor colour = colourOf(curve, index, unit, theme);
        area->setBrush(curveBrush(colour, std::ranges::count(colours, colour)));
        colours.push_back(colour);
    }
    return *std::max_element(tops.begin(), tops.end());
}

} // namespace

ChartContent rankingChart(std::vector<RankedBar> bars, const ColumnTitle& column) {
    if (bars.empty())
        return {.message = "No row has an amount to show."};
    const auto shown = std::make_shared<std::size_t>();
    ChartContent content;
    content.itemAt = [shown](QPointF at, QSizeF) { return partAt(1 - at.y(), *shown); };
    content.describe = [bars, column](int bar) {
        return bars[bar].label + ": " + amountText(column.unit, double(bars[bar].value));
    };
    content.build = [bars = std::move(bars), column, shown](QChart& chart, const Theme& theme, QSize room) {
        const QFontMetrics metrics(smallFont());
        *shown = std::clamp<std::size_t>(std::max(room.height() / (metrics.height() * 3 / 2) - 3, 1), 1, bars.size());
        QBarSet* set = barSet(theme.accent);
        Ticks names{-0.5, double(*shown) - 0.5};
        for (std::size_t bar = *shown; bar-- > 0;) {
            names.labels.emplace_back(set->count(),
                                      metrics.elidedText(bars[bar].label, Qt::ElideMiddle, room.width() * 2 / 5));
            set->append(double(bars[bar].value));
        }
        auto* series = new QHorizontalBarSeries;
        series->append(set);
        series->setBarWidth(0.72);
        chart.addSeries(series);
        setCaption(chart, theme, displayText(column.title));
        QCategoryAxis& axis = addAxis(chart, theme, Qt::AlignLeft, names);
        axis.setGridLineVisible(false);
        axis.setLabelsColor(theme.text);
        const Label label = [&](double value) {
            return column.unit == Unit::Length ? roundDuration(value) : amountText(column.unit, value);
        };
        addAxis(chart, theme, Qt::AlignBottom,
                roundTicks(0, double(bars.front().value) * 1.04, labelsThatFit(Qt::Horizontal, room * 0.6), 1, label));
    };
    return content;
}

ChartContent usageChart(const TraceModel& model, Usage usage, UsageUnit unit) {
    if (usage.curves.empty())
        return {.message = unit == UsageUnit::Cpus ? "No thread is seen running in this range."
                                                   : "No disk transfer is seen in this range."};
    ChartContent content{.range = usage.range};
    content.itemAt = [steps = usage.curves.front().values.size()](QPointF at, QSizeF) { return partAt(at.x(), steps); };
    content.describe = [&model, usage, unit](int step) {
        QString text = model.timeText(usage.range.begin + usage.step * step);
        for (const UsageCurve& curve : usage.curves)
            if (curve.values[step] > 0)
                text += '\n' + displayText(curve.name) + ": " + usageText(unit, curve.values[step]);
        return text;
    };
    content.build = [&model, usage = std::move(usage), unit](QChart& chart, const Theme& theme, QSize room) {
        const double highest = stackCurves(chart, theme, usage, unit);
        addAxis(chart, theme, Qt::AlignBottom, timeTicks(model, usage.range, room * 0.65));
        addAxis(chart, theme, Qt::AlignLeft,
                roundTicks(0, highest * 1.05, labelsThatFit(Qt::Vertical, room), unit == UsageUnit::Cpus ? 0.001 : 1,
                           [&](double value) { return usageText(unit, value); }));
        QLegend& legend = *chart.legend();
        legend.setAlignment(Qt::AlignRight);
        legend.setFont(smallFont());
        legend.setLabelColor(theme.text);
        legend.layout()->setContentsMargins(0, 0, 0, 0);
        legend.show();
    };
    return content;
}

ChartContent histogramChart(std::vector<HistogramBar> bars, std::optional<Duration> chosenFrom) {
    if (bars.empty())
        return {.message = "No cases"};
    ChartContent content;
    content.itemAt = [count = bars.size()](QPointF at, QSizeF) { return partAt(at.x(), count); };
    content.describe = [bars](int bar) {
        return countText(bars[bar].count, "case", "cases") + " from " + durationText(bars[bar].from) + " to " +
               durationText(bars[bar].to);
    };
    content.build = [bars = std::move(bars), chosenFrom](QChart& chart, const Theme& theme, QSize room) {
        // The axis starts below 1, so that a single case has a bar.
        constexpr double lift = 0.4;
        QBarSet* others = barSet(chosenFrom ? blend(theme.background, theme.accent, 0.4) : theme.accent);
        QBarSet* chosen = barSet(theme.accent);
        Ticks edges{-0.5, double(bars.size()) - 0.5};
        const int fitting = labelsThatFit(Qt::Horizontal, room * 1.3);
        const int stride = std::ssize(bars) < fitting ? 1 : 3 * ((int(bars.size()) + 3 * fitting - 1) / (3 * fitting));
        const auto isDecade = [](const HistogramBar& bar) { return std::to_string(bar.from.count()).front() == '1'; };
        const auto first = stride == 1 ? 0 : std::find_if(bars.begin(), bars.end(), isDecade) - bars.begin();
        double highest = 1;
        for (int bar = 0; bar < std::ssize(bars); ++bar) {
            const double height = bars[bar].count == 0 ? 0 : lift + std::log10(double(bars[bar].count));
            highest = std::max(highest, height);
            chosen->append(bars[bar].from == chosenFrom ? height : 0);
            others->append(bars[bar].from == chosenFrom ? 0 : height);
            if (bar >= first && (bar - first) % stride == 0)
                edges.labels.emplace_back(bar - 0.5, roundDuration(double(bars[bar].from.count())));
        }
        auto* series = new QStackedBarSeries;
        series->append({others, chosen});
        series->setBarWidth(0.86);
        chart.addSeries(series);
        setCaption(chart, theme, "Cases by duration");
        addAxis(chart, theme, Qt::AlignBottom, edges);
        Ticks counts = decadeTicks(0, highest - lift, labelsThatFit(Qt::Vertical, room),
                                   [](double count) { return amountText(Unit::Count, count); });
        for (auto& [value, text] : counts.labels)
            value += lift;
        addAxis(chart, theme, Qt::AlignLeft, {0, highest * 1.03, counts.labels});
    };
    return content;
}

ChartContent scatterChart(const TraceModel& model, TimeRange range, std::vector<Span> spans, bool isPartial) {
    QList<QPointF> points;
    double low = logarithm(Duration::max());
    double high = 0;
    for (const Span& span : spans) {
        points.append({double((span.range.end - range.begin).count()), logarithm(span.range.length())});
        low = std::min(low, std::floor(points.back().y()));
        high = std::max({high, points.back().y() + 0.15, low + 1});
    }
    ChartContent content{.range = range};
    content.itemAt = [=](QPointF at, QSizeF plot) {
        int nearest = -1;
        double reach = 9;
        for (int index = 0; index < points.size(); ++index) {
            const double x = points[index].x() / double(std::max<std::int64_t>(range.length().count(), 1));
            const double distance = std::hypot((x - at.x()) * plot.width(),
                                               ((points[index].y() - low) / (high - low) - at.y()) * plot.height());
            if (distance < reach) {
                reach = distance;
                nearest = index;
            }
        }
        return nearest;
    };
    content.describe = [&model, spans = std::move(spans)](int index) {
        const ThreadRow* thread = model.threadRow(spans[index].thread);
        return durationText(spans[index].range.length()) + " from " + model.timeText(spans[index].range.begin) +
               (thread ? '\n' + threadTitle(thread->name, thread->tid) : "");
    };
    content.build = [=, &model](QChart& chart, const Theme& theme, QSize room) {
        auto* series = new QScatterSeries;
        series->setMarkerShape(QScatterSeries::MarkerShapeRectangle);
        series->setMarkerSize(points.size() > 300 ? 3 : 5);
        series->setPen(Qt::NoPen);
        series->setBrush(withAlpha(theme.accent, 200));
        chart.addSeries(series);
        setCaption(chart, theme, isPartial ? "The longest cases over time" : "Cases over time");
        addAxis(chart, theme, Qt::AlignBottom, timeTicks(model, range, room));
        addAxis(chart, theme, Qt::AlignLeft, decadeTicks(low, high, labelsThatFit(Qt::Vertical, room), roundDuration));
        series->replace(points);
    };
    return content;
}

} // namespace weft
