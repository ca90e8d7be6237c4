#pragma once

#include "core/analysis/figure_table.hpp"
#include "core/index/recorded.hpp"

#include <array>

namespace weft {

/// What is added up for each thread, process, container, CPU and host.
enum class Figure : std::uint8_t {
    Threads,
    Life,
    OnCpu,
    User,
    Kernel,
    Irq,
    SoftIrq,
    UnknownMode,
    OffCpu,
    WaitForCpu,
    Sleeping,
    Blocked,
    Stopped,
    Unknown,
    Idle,
    LongestTimeslice,
    Timeslices,
    VoluntarySwitches,
    Preemptions,
    Switches,
    Migrations,
    Syscalls,
    Irqs,
    SoftIrqs,
    BytesRead,
    BytesWritten,
    Events,
    LostEvents,
    // In the order of Tally.
    PageFaults,
    TimerTicks,
    TimerExpiries,
    PageAllocations,
    PageFrees,
    PacketsIn,
    PacketsOut,
};

class Figures {
public:
    std::int64_t& operator[](Figure figure) { return values_[raw(figure)]; }
    std::int64_t operator[](Figure figure) const { return values_[raw(figure)]; }

    void add(Figure figure, std::int64_t amount) {
        std::int64_t& value = (*this)[figure];
        value = figure == Figure::LongestTimeslice ? std::max(value, amount) : value + amount;
    }

    void add(const Figures& other) {
        for (std::size_t index = 0; index < values_.size(); ++index)
            add(idAt<Figure>(index), other.values_[index]);
    }

private:
    std::array<std::int64_t, raw(Figure::PacketsOut) + 1> values_{};
};

/// `tally` is not None.
constexpr Figure figureOf(Tally tally) {
    return idAt<Figure>(raw(Figure::PageFaults) + raw(tally) - raw(Tally::PageFault));
}

ColumnTitle columnOf(Figure figure);
/// Whether the events that it comes from were recorded.
bool isKnown(Figure figure, const Recorded& host);

} // namespace weft
