#pragma once

#include "app/window/commands.hpp"

namespace weft {

/// Why, statistics and latencies.
std::vector<Command> analysisCommands();

} // namespace weft
