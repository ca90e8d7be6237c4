#pragma once

#include <string_view>

namespace weft {
class MainWindow;
}

namespace weft::bench {

/// Times what a user does in the current tab, at places that a fixed seed chooses: all, or those named `only`.
void timeInteractions(MainWindow& window, std::string_view only);

} // namespace weft::bench
