#include "views/model/row_options.hpp"

namespace weft {

bool RowOptions::isPinned(RowKey row) const {
    return std::find(pinned.begin(), pinned.end(), row) != pinned.end();
}

void RowOptions::togglePin(RowKey row) {
    if (std::erase(pinned, row) == 0)
        pinned.push_back(row);
}

bool RowOptions::isOpen(RowKey row, bool startsOpen) const {
    const auto found = open.find(row);
    return found == open.end() ? startsOpen : found->second;
}

void RowOptions::move(const RowMove& move, bool amongPinned) {
    if (!amongPinned) {
        moves.push_back(move);
        return;
    }
    if (!isPinned(move.row))
        pinned.push_back(move.row);
    moveBeside(pinned, move.row, move.anchor, move.below);
}

} // namespace weft
