#pragma once

#include <QString>

#include <functional>
#include <vector>

namespace weft {

struct TraceTab;

/// Something that the user can do to the current tab. An entry in traceCommands() gives it a menu item, its keys and
/// a line in the list of keys. Views run it with TraceModel::commandRequested().
struct Command {
    QString name;
    /// "Go", or "Rows/Sort By" for a submenu.
    QString menu;
    QString text;
    /// Separated by "; ".
    QString keys;
    QString icon;
    std::function<void(TraceTab&)> run;
    /// Always, if empty.
    std::function<bool(const TraceTab&)> isEnabled;
    /// Makes it a check item.
    std::function<bool(const TraceTab&)> isChecked;
    bool startsGroup = false;
    /// It is also in the menu of a slice or row, where the cursor has been put first.
    bool inRowMenu = false;
    /// Its keys work only in the timeline, as lists and tables have their own use for them.
    bool keysNeedTimeline = false;
};

std::vector<Command> traceCommands();

} // namespace weft
