#pragma once

#include "core/state/row.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace weft {

enum class RowOrder : std::uint8_t { CpuTime, ActivityInView, Name, Number, Birth };
enum class RowGrouping : std::uint8_t { ProcessTree, Process, Container, None };

/// A row that the user dragged beside another.
struct RowMove {
    RowKey row;
    RowKey anchor;
    bool below = false;

    bool operator==(const RowMove&) const = default;
};

/// Which rows the timelines show, and in what order.
struct RowOptions {
    RowOrder order = RowOrder::CpuTime;
    RowGrouping grouping = RowGrouping::ProcessTree;
    /// Part of a name, or a TID, PID or PID namespace. Commas separate alternatives.
    std::string find;
    bool hideIdle = false;
    /// Only threads with events that match the filter.
    bool onlyMatching = false;
    std::vector<RowKey> pinned;
    std::set<RowKey> hidden;
    /// The rows that the user has opened or closed.
    std::map<RowKey, bool> open;
    /// Applied in this order after sorting.
    std::vector<RowMove> moves;

    bool isPinned(RowKey row) const;
    void togglePin(RowKey row);
    bool isOpen(RowKey row, bool startsOpen) const;
    /// Among the pinned rows if `anchor` is shown there, which pins `row`; otherwise among the rest.
    void move(const RowMove& move, bool amongPinned);

    bool operator==(const RowOptions&) const = default;
};

/// Moves `item` just before or after `anchor`, if both are there.
template <class Item>
void moveBeside(std::vector<Item>& items, Item item, Item anchor, bool after) {
    if (item == anchor || std::find(items.begin(), items.end(), anchor) == items.end() || !std::erase(items, item))
        return;
    items.insert(std::find(items.begin(), items.end(), anchor) + (after ? 1 : 0), item);
}

} // namespace weft
