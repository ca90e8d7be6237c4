#pragma once

class QMainWindow;

namespace weft {

/// Opens a dialog with every key of the window's menus, and what the mouse does.
void showKeyList(QMainWindow& window);

} // namespace weft
