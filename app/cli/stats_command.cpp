#include "app/cli/analysis_io.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/analysis/statistics/event_groups.hpp"
#include "core/analysis/statistics/function_table.hpp"
#include "core/analysis/statistics/statistics.hpp"

#include <fmt/core.h>

#include <numeric>

namespace weft {

namespace {

constexpr std::size_t rowsInOverview = 10;

/// A line per figure and a column per host.
void printSystem(const FigureTable& table) {
    for (const FigureColumn& column : table.columns) {
        std::string line = fmt::format("{:<18}", column.title);
        for (std::size_t host = 0; host < table.size(); ++host)
            line += fmt::format("{:>22}", column.isKnown(host) ? column.display(host) : "?");
        print(line + '\n');
    }
}

void printText(const std::vector<const FigureTable*>& tables, const CommandLine& line) {
    const bool isAlone = tables.size() == 1;
    for (const FigureTable* table : tables) {
        if (!isAlone && (table->name == "process_tree" || (table->size() == 0 && !table->lacks)))
            continue;
        if (!isAlone)
            print(fmt::format("{}{} (--table {})\n", table == tables.front() ? "" : "\n", table->title, table->name));
        if (table->name == "system")
            printSystem(*table);
        else if (table->lacks)
            print("Not recorded.\n");
        else
            printFigures(*table, line.top.value_or(isAlone ? table->size() : rowsInOverview), isAlone);
    }
}

void printTables(const std::vector<const FigureTable*>& tables, const CommandLine& line) {
    if (line.format == OutputFormat::Text)
        return printText(tables, line);
    for (const FigureTable* table : tables) {
        const bool isFirst = table == tables.front();
        if (line.format == OutputFormat::Json) {
            print(fmt::format("{}\n  \"{}\": ", isFirst ? '{' : ',', table->name));
            print(table->json("    "));
        } else {
            std::vector<std::uint32_t> rows(table->size());
            std::iota(rows.begin(), rows.end(), 0);
            if (tables.size() > 1)
                print(fmt::format("{}{}\n", isFirst ? "" : "\n", table->name));
            print(table->csv(rows));
        }
    }
    if (line.format == OutputFormat::Json)
        print("\n}\n");
}

void printGroups(const CommandLine& line) {
    GroupQuery query{{}, Grouping::parse(line.groupBy.value_or("")), parseFilterOption(line.filter)};
    CommandTrace trace(line);
    query.scope = scopeOf(trace, line);
    const auto groups = trace.ask<std::optional<FigureTable>>(requestEventGroups, query);
    if (!groups)
        throw InputError(tooManyGroups());
    printTables({&*groups}, line);
}

} // namespace

void runStats(const CommandLine& line) {
    if (line.groupBy)
        return printGroups(line);
    CommandTrace trace(line);
    const auto statistics = trace.ask<std::shared_ptr<const Statistics>>(requestStatistics, scopeOf(trace, line));
    FigureTable functions = statistics->table("functions");
    nameFunctions(functions, functions.size() > 0 ? functionNames(trace) : FunctionNames());
    std::vector<const FigureTable*> tables;
    for (const FigureTable& table : statistics->tables)
        if (line.table.empty() || line.table == table.name)
            tables.push_back(table.name == functions.name ? &functions : &table);
    if (const std::optional<Topic> lacks = tables.front()->lacks)
        adviseRecording(*lacks);
    printTables(tables, line);
}

} // namespace weft
