#include "app/cli/command_trace.hpp"

#include "app/cli/output.hpp"
#include "core/analysis/statistics/event_groups.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/filter/filter_doubts.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace weft {

namespace {

void showProgress(const TraceStatus& status) {
    if (!isatty(STDERR_FILENO))
        return;
    std::string line = "\r\x1b[K";
    if (status.phase == Phase::Reading)
        line += fmt::format("Reading: {:.0f}%, {} events", 100 * status.progress, formatCount(status.events));
    std::fputs(line.c_str(), stderr);
}

} // namespace

CommandTrace::CommandTrace(const CommandLine& line) : BlockingTrace({.paths = line.traces}, showProgress) {
    // A mistyped time is worth knowing of before a long wait.
    const Timestamp now = std::chrono::system_clock::now();
    for (const std::string& text : {line.begin, line.end, line.at})
        if (!text.empty())
            parseTime(text, {now, now});
    waitUntilRead();
    if (!status().limit.empty())
        complain(status().limit);
    for (const std::string& problem : status().problems)
        complain(problem);
    if (!status().read)
        return;
    warnOfTimes(line);
    if (!line.filter.empty())
        warnOfFilter(parseFilterOption(line.filter));
    if (line.groupBy)
        warnOfGrouping(*line.groupBy);
}

void CommandTrace::warnOfTimes(const CommandLine& line) const {
    for (const auto& [option, text] : {std::pair("--begin", line.begin), {"--end", line.end}, {"--at", line.at}})
        if (const auto outside = text.empty() ? std::nullopt : explainOutside(text, whole()))
            complain(fmt::format("{} {}", option, *outside));
}

void CommandTrace::warnOfFilter(const Filter& filter) {
    for (const FilterDoubt& doubt : ask<std::vector<FilterDoubt>>(requestFilterDoubts, filter)) {
        const std::string message = pointAt(doubt.place, filter.text(), doubt.message);
        if (doubt.isFault)
            throw InputError(message);
        complain(message);
    }
}

void CommandTrace::warnOfGrouping(const std::string& subjects) {
    for (const std::string& doubt :
         ask<std::vector<std::string>>(requestSubjectDoubts, Grouping::parse(subjects).subjects))
        complain("--group-by: " + doubt);
}

Timestamp CommandTrace::time(const std::string& text) const {
    return parseTime(text, whole());
}

TimeRange CommandTrace::range(const CommandLine& line) const {
    const TimeRange asked{line.begin.empty() ? Timestamp::min() : time(line.begin),
                          line.end.empty() ? Timestamp::max() : time(line.end)};
    if (asked.end < asked.begin)
        throw InputError(fmt::format("--end {} is before --begin {}.", line.end, line.begin));
    return {line.begin.empty() ? std::min(whole().begin, asked.end) : asked.begin,
            line.end.empty() ? std::max(whole().end, asked.begin) : asked.end};
}

} // namespace weft
