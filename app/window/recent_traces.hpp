#pragma once

#include "app/window/file_dialogs.hpp"

namespace weft {

/// The sets of traces that were opened last and still exist, newest first.
std::vector<Paths> recentTraces();

/// The paths as people write them, with `~` for the home folder.
QString describePaths(const Paths& paths);

} // namespace weft
