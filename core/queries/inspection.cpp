#include "core/queries/inspection.hpp"

#include "core/queries/state_records.hpp"
#include "core/queries/timeline_records.hpp"
#include "core/scheduler/job.hpp"
#include "core/wording/describe_event.hpp"

namespace weft {

namespace {

constexpr std::uint32_t outsideCalls =
    stateBit(RowState::User) | stateBit(RowState::Running) | stateBit(RowState::Unknown);

constexpr std::size_t firstFiles = 16;

CpuId cpuOf(RowKey row) {
    return threadOf(row) == ThreadId::None && row.kind != RowKind::Disk ? CpuId{row.owner} : CpuId::None;
}

/// Puts an Inspection together. Each part moves the replay, so the state's parts come first.
class InspectionBuilder {
public:
    InspectionBuilder(const Index& index, Replay& replay) : index_(index), replay_(replay) {}
    ~InspectionBuilder() { replay_.dropWaypoint(); }
    InspectionBuilder(const InspectionBuilder&) = delete;
    InspectionBuilder& operator=(const InspectionBuilder&) = delete;

    Inspection at(Position position, std::optional<RowKey> row) {
        result_.event = readEvent(index_, replay_, position);
        if (!result_.event)
            return result_;
        result_.time = result_.event->time;
        const Event& event = *replay_.next();
        const Thread* own = event.thread;
        const bool aboutOwnThread = own && (!row || threadOf(*row) == own->id);
        const bool endsCall = aboutOwnThread && index_.bindings.of(event.type).meaning == Meaning::CallExit;
        if (endsCall)
            call_ = own->syscall() ? *own->syscall() : Frame{.name = index_.bindings.of(event.type).name};
        if (!row && (own || event.cpu != CpuId::None))
            row = own ? RowKey::of(own->id) : RowKey::of(event.cpu);
        replay_.apply();

        if (row)
            describeState(position, *row, aboutOwnThread ? own : nullptr);
        describeCall(endsCall ? result_.event : std::nullopt);
        return result_;
    }

    Inspection at(Timestamp time, std::optional<RowKey> row) {
        result_.time = time;
        if (row && row->kind == RowKind::Thread)
            stopBeforeCall(time, *row);
        std::optional<Position> last = seekNotingLastEvent(time, row);
        if (!row)
            return last ? at(*last, row) : result_;
        describeState(time, *row, nullptr);
        if (!last && result_.slice)
            last = seekNotingLastEvent(result_.slice->range.begin, row);
        // Where lost events changed the row, the last event lies before the waypoint.
        if (!last && result_.slice) {
            replay_.dropWaypoint();
            last = seekNotingLastEvent(result_.slice->range.begin, row);
        }
        if (last)
            result_.event = readEvent(index_, replay_, *last);
        describeCall(std::nullopt);
        return result_;
    }

private:
    /// A call's entry and the thread's last event mostly lie close together, and each is sought more than once.
    void stopBeforeCall(Timestamp time, RowKey thread) {
        if (const auto outside = index_.row(thread).before(time + nanosecond, outsideCalls)) {
            replay_.seek((outside->range.end <= time ? outside->range.end : outside->range.begin) - nanosecond);
            replay_.keepWaypoint();
        }
    }

    /// The last event since the closest checkpoint or waypoint that happened in the row's thread or CPU, or changed the
    /// row.
    std::optional<Position> seekNotingLastEvent(Timestamp time, std::optional<RowKey> row) {
        replay_.seekClosest(std::max(time, index_.range.begin) - nanosecond);
        std::optional<Position> last;
        if (!row && replay_.position() != Position{0})
            last = replay_.position() - 1;
        Journal journal;
        replay_.setJournal(&journal);
        while (const Event* event = replay_.next(time)) {
            journal.clear();
            replay_.apply();
            if (!row || concerns(*row, *event, journal))
                last = event->position;
        }
        replay_.setJournal(nullptr);
        return last;
    }

    static bool concerns(RowKey row, const Event& event, const Journal& journal) {
        if (row.kind == RowKind::Cpu)
            return event.cpu == cpuOf(row);
        if (row.kind != RowKind::Thread)
            return std::ranges::any_of(journal.rowChanges, [&](const RowChange& change) { return change.row == row; });
        return (event.thread && event.thread->id == threadOf(row)) ||
               std::ranges::any_of(journal.threadChanges,
                                   [&](const auto& change) { return change.owner == threadOf(row); });
    }

    /// `thread` is given for an event's own, which its last event has just taken out of the state.
    void describeState(StateMoment moment, RowKey row, const Thread* thread) {
        const State& state = replay_.state();
        if (const auto stretch = index_.row(row).at(result_.time); stretch && stretch->value.state != RowState::Absent)
            result_.slice = describeSlice(index_, row, *stretch);
        if (row.kind == RowKind::Disk)
            result_.disk = describeDisk(index_, state, HostId{row.owner}, row.part);
        if (const Cpu* cpu = state.find(cpuOf(row))) {
            result_.cpu = describeCpu(index_, state, *cpu, result_.time);
            thread = state.runningOn(*cpu);
        } else if (!thread) {
            thread = state.find(threadOf(row));
        }
        if (!thread)
            return;
        result_.thread = describeThread(index_, *thread, result_.time);
        result_.files = describeFiles(index_, state, {moment, thread->files, 0, firstFiles});
        if (!call_ && thread->syscall())
            call_ = *thread->syscall();
        describeWakeup(thread->id);
    }

    void describeWakeup(ThreadId thread) {
        constexpr std::uint32_t waits = stateBit(RowState::Sleeping) | stateBit(RowState::Blocked) |
                                        stateBit(RowState::IoWait) | stateBit(RowState::Stopped) |
                                        stateBit(RowState::Forked) | stateBit(RowState::Unknown);
        const RowReader row = index_.row(RowKey::of(thread));
        WakeReader wakeups(*index_.file, index_.tables.wakeups);
        const auto wait = row.before(result_.time + nanosecond, waits);
        const auto runnable = row.before(result_.time + nanosecond, stateBit(RowState::Runnable));
        std::optional<WakeRecord> record;
        // A wake-up that came before the switch-out ends a wait that took no time.
        if (runnable && (!wait || runnable->range.begin > wait->range.begin))
            record = wakeups.find(thread, runnable->range.begin);
        if (!record && wait)
            record = wakeups.find(thread, wait->range.end);
        if (record)
            result_.wakeup = weft::describeWakeup(index_, *record);
    }

    void describeCall(std::optional<EventRecord> exit) {
        if (!call_ || !result_.thread)
            return;
        result_.call = CallDetails{.name = index_.text(call_->name), .exit = std::move(exit)};
        if (call_->mode == Mode::Syscall)
            result_.call->entry = result_.event && result_.event->position == call_->entryEvent
                                      ? result_.event
                                      : readEvent(index_, replay_, call_->entryEvent);
        if (!result_.call->exit)
            result_.call->exit = findExit(result_.thread->id);
    }

    /// The thread's row tells when it left the call, so even an hour's sleep needs just one seek.
    std::optional<EventRecord> findExit(ThreadId thread) {
        const RowReader row = index_.row(RowKey::of(thread));
        const auto outside = row.after(result_.time - nanosecond, outsideCalls);
        const auto next = outside && outside->value.label != 0 ? row.after(outside->range.begin, ~0U) : outside;
        if (!next)
            return std::nullopt;
        replay_.seek(next->range.begin - nanosecond);
        for (; const Event* event = replay_.next(next->range.begin); replay_.apply()) {
            const Frame* call = event->thread && event->thread->id == thread ? event->thread->syscall() : nullptr;
            if (call && call->entryEvent == call_->entryEvent &&
                index_.bindings.of(event->type).meaning == Meaning::CallExit)
                return describeEvent(index_, *event, replay_.state());
        }
        return std::nullopt;
    }

    const Index& index_;
    Replay& replay_;
    Inspection result_;
    std::optional<Frame> call_;
};

SystemSnapshot takeSnapshot(const Index& index, const State& state, Timestamp time) {
    SystemSnapshot snapshot;
    for (std::size_t host = 0; host < state.hosts.size(); ++host) {
        for (const Cpu& cpu : state.hosts[host].cpus)
            if (cpu.id != CpuId::None)
                snapshot.cpus.push_back(describeCpu(index, state, cpu, time));
        for (const auto& [device, disk] : state.hosts[host].disks)
            snapshot.disks.push_back(describeDisk(index, state, idAt<HostId>(host), device));
    }
    for (const Thread& thread : state.threads)
        if (thread.alive && thread.isKnown())
            snapshot.threads.push_back(describeThread(index, thread, time));
    // Those that are older than the trace come first.
    std::ranges::sort(snapshot.threads, {}, [](const ThreadState& thread) {
        return std::tuple(thread.birth.value_or(Timestamp::min()), thread.birth ? 0 : thread.tid, thread.id);
    });
    return snapshot;
}

} // namespace

Ticket requestInspection(Scheduler& scheduler, InspectionQuery query, Receiver<Inspection> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive), [query](const Chunk& chunk) {
        return std::visit(
            [&](auto moment) { return InspectionBuilder(chunk.index(), chunk.replay()).at(moment, query.row); },
            query.moment);
    });
}

Ticket requestSnapshot(Scheduler& scheduler, Timestamp time, Receiver<SystemSnapshot> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive), [time](const Chunk& chunk) {
        chunk.replay().seek(time);
        return takeSnapshot(chunk.index(), chunk.replay().state(), std::min(time, chunk.index().range.end));
    });
}

} // namespace weft
