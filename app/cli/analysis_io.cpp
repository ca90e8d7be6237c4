#include "app/cli/analysis_io.hpp"

#include "app/cli/output.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/queries/summary.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

CpuId chosenCpu(CommandTrace& trace, const CommandLine& line) {
    const auto hosts = trace.ask<std::vector<std::string>>(requestHostNames);
    const auto host = line.thread.host.empty() ? hosts.begin() : std::ranges::find(hosts, line.thread.host);
    if (host == hosts.end() || (line.thread.host.empty() && hosts.size() > 1))
        throw InputError("--cpu needs --host with the name of one of the trace's hosts; `weft info` lists them.");
    return makeCpuId(idAt<HostId>(host - hosts.begin()), line.cpu.value_or(0));
}

/// Rows with their depths: each is followed by those under it, all in the order of their rank.
std::vector<std::pair<std::uint32_t, std::size_t>> outline(const FigureTable& table) {
    std::vector<std::uint32_t> lowestFirst = table.ranking();
    std::ranges::reverse(lowestFirst);
    std::vector<std::vector<std::uint32_t>> children(table.parents.size());
    std::vector<std::pair<std::uint32_t, std::size_t>> pending;
    for (const std::uint32_t row : lowestFirst) {
        if (table.parents.empty() || table.parents[row] == FigureTable::noParent)
            pending.emplace_back(row, 0);
        else
            children[table.parents[row]].push_back(row);
    }
    std::vector<std::pair<std::uint32_t, std::size_t>> rows;
    while (!pending.empty()) {
        const auto [row, depth] = rows.emplace_back(pending.back());
        pending.pop_back();
        if (!children.empty())
            for (const std::uint32_t child : children[row])
                pending.emplace_back(child, depth + 1);
    }
    return rows;
}

} // namespace

std::vector<ChosenThread> chosenThreads(CommandTrace& trace, const CommandLine& line, TimeRange range) {
    const ThreadChoice& choice = line.thread;
    auto threads = trace.ask<std::vector<ChosenThread>>(requestChosenThreads, choice, range);
    if (threads.empty())
        throw InputError(fmt::format("The trace has no thread{}{}{}{}. `weft stats --table threads` lists them.",
                                     choice.tid ? fmt::format(" with TID {}", *choice.tid) : "",
                                     choice.pid ? fmt::format(" in a process with PID {}", *choice.pid) : "",
                                     choice.comm.empty() ? "" : " named " + choice.comm,
                                     choice.host.empty() ? "" : " on a host named " + choice.host));
    return threads;
}

Scope scopeOf(CommandTrace& trace, const CommandLine& line) {
    Scope scope{trace.range(line)};
    if (line.cpu)
        scope.cpu = chosenCpu(trace, line);
    if (line.thread.namesThreads() || (!line.thread.host.empty() && !line.cpu))
        for (const ChosenThread& thread : chosenThreads(trace, line, scope.range))
            scope.threads.push_back(thread.id);
    return scope;
}

FunctionNames functionNames(CommandTrace& trace) {
    return *trace.ask<std::shared_ptr<const FunctionNames>>(requestFunctionNames, std::vector<std::filesystem::path>());
}

void adviseRecording(Topic topic) {
    const RecordingAdvice advice = recordingAdvice(topic);
    complain(
        fmt::format("The trace has no {} ({}). To record them: {}", advice.subject, advice.events, advice.command));
}

void printFigures(const FigureTable& table, std::size_t count, bool withDetails) {
    constexpr std::size_t deepestIndent = 24;
    std::vector<const FigureColumn*> shown;
    std::vector<Table::Column> titles;
    for (const FigureColumn& column : table.columns) {
        if (withDetails || !column.isDetail) {
            shown.push_back(&column);
            titles.push_back({column.title});
        }
    }
    Table text(titles);
    auto rows = outline(table);
    rows.resize(std::min(rows.size(), count));
    for (const auto& [row, depth] : rows) {
        std::vector<Cell> cells(shown.size());
        for (std::size_t column = 0; column < shown.size(); ++column) {
            cells[column].isNumber = !shown[column]->isText();
            if (shown[column]->isKnown(row))
                cells[column].text = shown[column]->display(row);
        }
        cells.front().text.insert(0, 2 * std::min(depth, deepestIndent), ' ');
        text.add(std::move(cells));
    }
    text.print(OutputFormat::Text);
    if (rows.size() < table.size())
        print(fmt::format("… and {} more\n", formatCount(table.size() - rows.size())));
}

} // namespace weft
