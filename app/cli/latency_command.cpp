#include "app/cli/analysis_io.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/analysis/latency/latency.hpp"
#include "core/analysis/statistics/function_table.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace weft {

namespace {

constexpr std::size_t casesByDefault = 10;

std::string keyOf(const Percentile& percentile) {
    const int permille = percentile.permille;
    if (permille == 0 || permille == 1000)
        return permille == 0 ? "min_ns" : "max_ns";
    return fmt::format("p{}_ns", permille % 10 == 0 ? permille / 10 : permille);
}

void printAsJson(const LatencyKind& kind, const Latencies& latencies) {
    const auto ifRecorded = [&](auto value) { return latencies.lacks ? JsonValue() : JsonValue(value); };
    JsonValue json{
        {"kind", kind.name}, {"count", ifRecorded(latencies.count)}, {"total_ns", ifRecorded(latencies.total.count())}};
    for (const Percentile& percentile : latencies.percentiles)
        json[keyOf(percentile)] = percentile.duration.count();
    json["histogram"] = JsonValue::array();
    for (const HistogramBar& bar : latencies.histogram)
        json["histogram"].push_back({{"from_ns", bar.from.count()}, {"to_ns", bar.to.count()}, {"count", bar.count}});
    json["worst"] = JsonValue::parse(latencies.worst.json(""));
    printJson(json);
}

void printHistogram(const std::vector<HistogramBar>& bars) {
    constexpr double longestBar = 40;
    const auto length = [](std::uint64_t count) { return std::log1p(static_cast<double>(count)); };
    const double highest = length(std::ranges::max(bars, {}, &HistogramBar::count).count);
    Table table({{"From"}, {"Below"}, {"Cases"}, {"(logarithmic)"}});
    for (const HistogramBar& bar : bars) {
        std::vector<Cell> cells(4, Cell::ofCount(bar.count));
        cells[0].text = formatDuration(bar.from);
        cells[1].text = formatDuration(bar.to);
        cells[3].text.assign(static_cast<std::size_t>(std::ceil(longestBar * length(bar.count) / highest)), '#');
        cells[3].isNumber = false;
        table.add(std::move(cells));
    }
    table.print(OutputFormat::Text);
}

void printText(const LatencyKind& kind, const Latencies& latencies) {
    print(fmt::format("{}: {}\n", kind.title, latencies.lacks ? "not recorded" : formatCount(latencies.count)));
    if (latencies.count == 0)
        return;
    print(fmt::format("\n{:<10}{:>10}\n", "Mean", formatDuration(latencies.total / latencies.count)));
    for (const Percentile& percentile : latencies.percentiles)
        print(fmt::format("{:<10}{:>10}\n", titleOf(percentile), formatDuration(percentile.duration)));
    print("\n");
    printHistogram(latencies.histogram);
    if (latencies.cases.empty())
        return;
    print("\n");
    printFigures(latencies.worst, latencies.worst.size(), false);
}

} // namespace

void runLatency(const CommandLine& line) {
    CommandTrace trace(line);
    const LatencyKind& kind = *std::ranges::find(latencyKinds, line.latencyKind, &LatencyKind::name);
    LatencyQuery query{kind.span, scopeOf(trace, line), line.name, line.top.value_or(casesByDefault)};
    const FunctionNames functions = kind.span == SpanKind::UserCall ? functionNames(trace) : FunctionNames();
    for (const auto& [address, symbol] : functions.names)
        if (symbol == line.name)
            query.addresses.insert(address);
    auto latencies = trace.ask<Latencies>(requestLatencies, query);
    if (kind.span == SpanKind::UserCall) {
        nameFunctions(latencies.worst, functions);
        for (std::string& name : latencies.names)
            name = functions.nameOf(name);
    }
    if (latencies.lacks)
        adviseRecording(*latencies.lacks);
    else if (latencies.count == 0 && !latencies.names.empty())
        complain(fmt::format("None is named {}. The names are: {}.", line.name, fmt::join(latencies.names, ", ")));

    if (line.format == OutputFormat::Json)
        printAsJson(kind, latencies);
    else if (line.format == OutputFormat::Csv)
        print(latencies.worst.csv(latencies.worst.ranking()));
    else
        printText(kind, latencies);
}

} // namespace weft
