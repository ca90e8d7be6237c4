#pragma once

#include <cstdint>

namespace weft {

/// Names the program for QSettings, and gives it its style and colours. Call it once there is a QApplication.
void setUpApplication();

enum class ColourScheme : std::uint8_t { Desktop, Light, Dark };

ColourScheme colourScheme();
/// Applies it, and remembers it.
void setColourScheme(ColourScheme scheme);

} // namespace weft
