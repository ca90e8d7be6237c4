#pragma once

#include "app/cli/command_trace.hpp"
#include "core/analysis/figure_table.hpp"
#include "core/analysis/scope.hpp"
#include "core/queries/symbols.hpp"

// What `stats`, `latency` and `why` share.

namespace weft {

/// The threads that --tid, --pid, --comm and --host name. Throws InputError if there is none at any time.
std::vector<ChosenThread> chosenThreads(CommandTrace& trace, const CommandLine& line, TimeRange range);

/// Throws InputError.
Scope scopeOf(CommandTrace& trace, const CommandLine& line);

FunctionNames functionNames(CommandTrace& trace);

/// Says on standard error which events are missing, and how to record them.
void adviseRecording(Topic topic);

/// Prints the first `count` rows by rank, for people.
void printFigures(const FigureTable& table, std::size_t count, bool withDetails);

} // namespace weft
