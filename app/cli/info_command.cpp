#include "app/cli/command_trace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/queries/summary.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

std::optional<Timestamp> beginOf(const std::optional<TimeRange>& range) {
    return range ? std::optional(range->begin) : std::nullopt;
}

std::optional<Timestamp> endOf(const std::optional<TimeRange>& range) {
    return range ? std::optional(range->end) : std::nullopt;
}

JsonValue toJson(const TraceSummary& summary) {
    JsonValue traces = JsonValue::array();
    for (const TraceProperties& trace : summary.traces) {
        JsonValue streams = JsonValue::array();
        for (const StreamSummary& stream : trace.streams)
            streams.push_back({{"path", stream.path},
                               {"channel", jsonOf(stream.channel)},
                               {"cpu", jsonOf(stream.cpu)},
                               {"bytes", stream.bytes},
                               {"events", stream.events},
                               {"lost_events", summary.lostEvents ? JsonValue(stream.lostEvents) : JsonValue()}});
        traces.push_back({{"path", trace.path},
                          {"format", trace.format},
                          {"host", jsonOf(trace.host)},
                          {"kernel", jsonOf(trace.kernel)},
                          {"architecture", jsonOf(trace.architecture)},
                          {"tracer", jsonOf(trace.tracer)},
                          {"streams", streams}});
    }
    return {{"events", summary.events},
            {"lost_events", jsonOf(summary.lostEvents)},
            {"begin_ns", jsonOf(beginOf(summary.range))},
            {"end_ns", jsonOf(endOf(summary.range))},
            {"problems", summary.problems},
            {"traces", traces}};
}

void printCsv(const TraceSummary& summary) {
    Table table({{"", "events"}, {"", "lost_events"}, {"", "begin_ns"}, {"", "end_ns"}, {"", "problems"}});
    table.add({Cell::ofCount(summary.events), Cell::ofCount(summary.lostEvents), Cell::ofTime(beginOf(summary.range)),
               Cell::ofTime(endOf(summary.range)), Cell::ofCount(summary.problems.size())});
    table.print(OutputFormat::Csv);
}

void printLine(std::string_view title, std::string_view value) {
    if (!value.empty())
        print(fmt::format("{:<14}{}\n", title, printable(value)));
}

void printText(const TraceSummary& summary, bool clockIsWallTime) {
    const auto time = [&](Timestamp moment) {
        return formatSeconds(moment) + (clockIsWallTime ? " (" + formatDateAndClock(moment) + ")" : "");
    };
    printLine("Events", fmt::format("{}, of {} types", formatCount(summary.events), summary.eventTypes.size()));
    printLine("Lost events", summary.lostEvents ? formatCount(*summary.lostEvents) : "unknown");
    if (summary.range) {
        printLine("Begin", time(summary.range->begin));
        printLine("End", time(summary.range->end));
        printLine("Duration", formatDuration(summary.range->length()));
    }
    for (const std::string& problem : summary.problems)
        printLine("Problem", problem);
    for (const TraceProperties& trace : summary.traces) {
        StreamSummary total;
        for (const StreamSummary& stream : trace.streams) {
            total.events += stream.events;
            total.bytes += stream.bytes;
        }
        print("\n");
        printLine("Trace", trace.path);
        printLine("Format", trace.format);
        printLine("Tracer", trace.tracer);
        printLine("Host", trace.host);
        printLine("Kernel", trace.kernel);
        printLine("Architecture", trace.architecture);
        printLine("Streams", fmt::format("{}, with {} events in {}", trace.streams.size(), formatCount(total.events),
                                         formatBytes(total.bytes)));
    }
}

} // namespace

void runInfo(const CommandLine& line) {
    CommandTrace trace(line);
    const auto summary = trace.ask<TraceSummary>(requestSummary);
    switch (line.format) {
    case OutputFormat::Json: return printJson(toJson(summary));
    case OutputFormat::Csv: return printCsv(summary);
    case OutputFormat::Text: return printText(summary, trace.status().clockIsWallTime);
    }
}

} // namespace weft
