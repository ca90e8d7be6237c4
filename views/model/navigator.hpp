#pragma once

#include "views/model/trace_model.hpp"

#include <deque>

namespace weft {

/// Moves the cursor in ways that need an answer from the trace first. Moves are made in the order they were asked for,
/// so keys that are pressed quickly all count.
class Navigator {
public:
    explicit Navigator(TraceModel& model);

    /// To the next or previous state of the current row.
    void stepState(SliceStep step);
    /// To the thread that the current CPU runs next, or ran before.
    void followCpu(SliceStep step);
    /// To the thread or interrupt that ended the current wait.
    void goToWaker();
    /// To the next or previous event that matches the filter.
    void stepMatch(MatchStep step);
    /// To the selection, or else the state at the cursor.
    void zoomToSelection();
    void zoomToSlice();
    /// To a typed time, or a range such as `+1s .. +1.5s`. Throws InputError.
    void goToText(const QString& text);

private:
    using Move = std::function<Ticket()>;

    void enqueue(Move move);
    Ticket makeNextMove();
    /// A move that depends on the state at the cursor.
    void withInspection(std::function<void(const Inspection&)> move);
    Ticket findThreadOnCpu(CpuId cpu, Timestamp from, ThreadId other, SliceStep step);

    TraceModel& model_;
    std::deque<Move> moves_;
    Refresher runner_;
};

} // namespace weft
