#include "app/cli/analysis_io.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/analysis/why/cause_tables.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

constexpr std::size_t causesByDefault = 10;

std::string listOf(const std::vector<ChosenThread>& threads) {
    constexpr std::size_t mostListed = 20;
    const bool severalHosts =
        std::ranges::any_of(threads, [&](const ChosenThread& thread) { return thread.host != threads.front().host; });
    std::string text;
    for (std::size_t index = 0; index < std::min(threads.size(), mostListed); ++index) {
        const ChosenThread& thread = threads[index];
        text +=
            fmt::format("\n  {}{}, from {} to {}", printable(thread.title), severalHosts ? " on " + thread.host : "",
                        formatSeconds(thread.life.begin), formatSeconds(thread.life.end));
    }
    return threads.size() > mostListed ? fmt::format("{}\n  and {} more", text, threads.size() - mostListed) : text;
}

ThreadId theThread(CommandTrace& trace, const CommandLine& line, TimeRange range) {
    const std::vector<ChosenThread> named = chosenThreads(trace, line, range);
    std::vector<ChosenThread> living = named;
    std::erase_if(living, [](const ChosenThread& thread) { return !thread.livesInRange; });
    if (living.empty())
        throw InputError("No such thread lives at that time. There is:" + listOf(named));
    if (living.size() > 1)
        throw InputError("Several threads fit. Choose one with --tid, --host or a time:" + listOf(living));
    return living.front().id;
}

void printAsJson(const Explanation& explanation) {
    JsonValue reasons = JsonValue::object();
    for (const auto& [reason, duration] : explanation.reasons)
        reasons[std::string(nameOf(reason))] = duration.count();
    const JsonValue head{{"host", jsonOf(explanation.host)},
                         {"tid", explanation.thread.tid},
                         {"name", jsonOf(explanation.thread.name)},
                         {"begin_ns", toNs(explanation.range.begin)},
                         {"end_ns", toNs(explanation.range.end)},
                         {"summary", explanation.summary},
                         {"priority_inversion", std::ranges::any_of(explanation.causes, &Cause::isInversion)},
                         {"reasons", reasons},
                         {"path_is_whole", !explanation.pathIsSummary}};
    // The tables can be too long for a tree of values, so they are written into the object's text.
    std::string text = head.dump(2, ' ', false, JsonValue::error_handler_t::replace);
    text.erase(text.rfind('\n'));
    print(text + ",\n  \"causes\": " + causeTable(explanation).json("    "));
    print(",\n  \"path\": " + pathTable(explanation).json("    ") + "\n}\n");
}

void printText(const Explanation& explanation, std::size_t count) {
    const TimeRange range = explanation.range;
    print(fmt::format("{} from {} to {}, {}\n\n", printable(explanation.thread.title), formatSeconds(range.begin),
                      formatSeconds(range.end), formatDuration(range.length())));
    for (const std::string& sentence : explanation.summary)
        print(printable(sentence) + '\n');
    if (explanation.reasons.size() > 1)
        print(fmt::format("By reason: {}.\n", reasonsText(explanation)));
    print("\n");
    for (std::size_t index = 0; index < std::min(count, explanation.causes.size()); ++index) {
        const Cause& cause = explanation.causes[index];
        print(fmt::format("{:>10} {:5.1f}%  {}{}\n", formatDuration(cause.duration), 100 * explanation.shareOf(cause),
                          printable(cause.sentence), cause.isInversion ? " (priority inversion)" : ""));
    }
    if (explanation.causes.size() > count)
        print(fmt::format("… and {} more\n", formatCount(explanation.causes.size() - count)));
}

} // namespace

void runWhy(const CommandLine& line) {
    if (!line.thread.namesThreads())
        throw InputError("why needs a thread: give --tid N, --pid N or --comm NAME.");
    CommandTrace trace(line);
    const TimeRange range = line.at.empty() ? trace.range(line) : TimeRange{trace.time(line.at), trace.time(line.at)};
    WhyQuery query{theThread(trace, line, range), range};
    if (!line.at.empty())
        query.when = range.begin;
    const auto explanation = trace.ask<Explanation>(requestExplanation, query);
    for (const Topic topic : explanation.lacks)
        adviseRecording(topic);

    if (line.format == OutputFormat::Json) {
        printAsJson(explanation);
    } else if (line.format == OutputFormat::Csv) {
        const FigureTable causes = causeTable(explanation);
        print(causes.csv(causes.ranking()));
    } else {
        printText(explanation, line.top.value_or(causesByDefault));
    }
}

} // namespace weft
