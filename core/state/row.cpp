#include "core/state/row.hpp"

#include <array>

namespace weft {

std::string_view titleOf(RowState state) {
    constexpr std::array<std::string_view, rowStateCount> titles{"Nothing",
                                                                 "Unknown",
                                                                 "Running",
                                                                 "User code",
                                                                 "Kernel thread",
                                                                 "System call",
                                                                 "Trap",
                                                                 "Interrupt",
                                                                 "Softirq",
                                                                 "Waiting for a CPU",
                                                                 "Sleeping",
                                                                 "Blocked",
                                                                 "Waiting for I/O",
                                                                 "Stopped",
                                                                 "Forked",
                                                                 "Zombie",
                                                                 "Idle",
                                                                 "Busy",
                                                                 "Pending",
                                                                 "Level",
                                                                 "Reading",
                                                                 "Writing",
                                                                 "Reading and writing",
                                                                 "Other I/O",
                                                                 "Function",
                                                                 "Events lost",
                                                                 "Not recorded"};
    return titles.at(raw(state));
}

} // namespace weft
