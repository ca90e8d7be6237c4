#pragma once

#include "app/window/file_dialogs.hpp"

namespace weft {

/// Names the program for QSettings, and gives it its style and colours. Call it once there is a QApplication.
void setUpApplication();

enum class ColourScheme : std::uint8_t { Desktop, Light, Dark };

ColourScheme colourScheme();
/// Applies it, and remembers it.
void setColourScheme(ColourScheme scheme);

/// The sets of traces that were opened last and still exist, newest first.
std::vector<Paths> recentTraces();

/// The paths as people write them, with `~` for the home folder.
QString describePaths(const Paths& paths);

} // namespace weft
