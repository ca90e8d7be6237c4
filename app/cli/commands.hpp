#pragma once

#include "app/command_line/command_line.hpp"

// Each writes its result to standard output, and throws OpenError, RequestError or InputError.

namespace weft {

void runInfo(const CommandLine& line);
void runEvents(const CommandLine& line);
void runState(const CommandLine& line);
void runStats(const CommandLine& line);
void runLatency(const CommandLine& line);
void runWhy(const CommandLine& line);
void runBookmarks(const CommandLine& line);
void runCache(const CommandLine& line);

} // namespace weft
