#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/state/row.hpp"
#include "core/state/vocabulary.hpp"

namespace weft {

/// A time during which a row does not change.
struct Slice {
    /// Its true ends, also beyond the range that was asked for.
    TimeRange range;
    RowState state = RowState::Absent;
    /// "read", "gzip (212)", "2.4 GHz"; often empty.
    std::string label;
    /// The thread that a Busy slice runs.
    ThreadId thread = ThreadId::None;
    /// Busy: the process (its thread's TID where unknown). Call: the function. Level: the level.
    std::uint32_t value = 0;
};

/// One row at one zoom, ready to be painted.
struct RowPicture {
    struct Layer {
        RowState state = RowState::Absent;
        /// For each pixel, the share of its time in this state, from 0 to 255. Any time at all gives at least 1.
        std::vector<std::uint8_t> shares;
    };

    RowKey row;
    /// The states that occur, without Absent, in the order of RowState.
    std::vector<Layer> layers;
    /// For each pixel, the `Slice::value` of its longest Busy, Call or Level slice. Empty for rows without those.
    std::vector<std::uint32_t> values;
    /// The slices that are at least `TimelineQuery::minSliceWidth` wide, without Absent ones, in time order.
    std::vector<Slice> slices;
};

struct TimelineQuery {
    std::vector<RowKey> rows;
    /// From the left edge of the first pixel to the right edge of the last.
    TimeRange range;
    int width = 0;
    int minSliceWidth = 8;
};

struct TimelinePicture {
    TimelineQuery query;
    /// In the order of `query.rows`.
    std::vector<RowPicture> rows;
};

/// Its cost follows rows times pixels, not the events in the range.
Ticket requestTimeline(Scheduler& scheduler, TimelineQuery query, Receiver<TimelinePicture> receive);

enum class SliceStep : std::uint8_t {
    At,       ///< The slice that holds the time.
    Next,     ///< The first that begins after it, and is not Absent.
    Previous, ///< The last that begins before it, and is not Absent.
};

Ticket requestSlice(Scheduler& scheduler, RowKey row, Timestamp time, SliceStep step,
                    Receiver<std::optional<Slice>> receive);

/// Who or what made a thread runnable.
struct Wakeup {
    ThreadId woken = ThreadId::None;
    /// When the waker acted; the thread became runnable then or a little later.
    Timestamp sent;
    Timestamp runnable;
    WakeReason reason = WakeReason::Unknown;
    /// None if a handler woke it: the thread that the handler interrupted had no part in it.
    ThreadId waker = ThreadId::None;
    CpuId cpu = CpuId::None;
    /// "gzip (212)", "local_timer interrupt on CPU 1"; empty if unknown.
    std::string wakerTitle;
};

/// A CPU passes from one thread to the next, perhaps through idle time.
struct Handover {
    CpuId cpu = CpuId::None;
    ThreadId from = ThreadId::None;
    ThreadId to = ThreadId::None;
    Timestamp left;
    Timestamp arrived;
};

struct ArrowQuery {
    TimeRange range;
    int width = 0;
    /// Gives the wake-ups of this thread, and those by it.
    ThreadId thread = ThreadId::None;
    /// Gives the handovers of these CPUs.
    std::vector<CpuId> cpus;
};

/// Arrows that would lie within a few pixels of each other are thinned out.
struct Arrows {
    std::vector<Wakeup> wakeups;
    std::vector<Handover> handovers;
};

Ticket requestArrows(Scheduler& scheduler, ArrowQuery query, Receiver<Arrows> receive);

} // namespace weft
