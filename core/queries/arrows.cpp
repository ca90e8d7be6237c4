#include "core/queries/timeline.hpp"

#include "core/queries/timeline_records.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

namespace {

constexpr int pixelsPerArrow = 6;

/// Wake-ups of other threads are not indexed by waker, so in a wide view each arrow's worth of time is sampled.
constexpr int wakeupsSampled = 512;

/// Adds the thread's first wake-up after `time`, and returns its time unless that is past the range.
std::optional<Timestamp> addWakeupOf(const Index& index, WakeReader& wakeups, const ArrowQuery& query, Timestamp time,
                                     Arrows& arrows) {
    const auto runnable = index.row(RowKey::of(query.thread)).after(time, stateBit(RowState::Runnable));
    if (!runnable)
        return std::nullopt;
    const auto record = wakeups.find(query.thread, runnable->range.begin);
    if (record && record->waker.sent <= query.range.end)
        arrows.wakeups.push_back(describeWakeup(index, *record));
    return runnable->range.begin <= query.range.end ? std::optional(runnable->range.begin) : std::nullopt;
}

void addWakeupBy(const Index& index, WakeReader& wakeups, ThreadId thread, TimeRange range, Arrows& arrows) {
    int sampled = 0;
    wakeups.forEach(range, [&](const WakeRecord& record) {
        const bool isOurs = record.waker.thread == thread && !record.waker.isHandler();
        if (isOurs)
            arrows.wakeups.push_back(describeWakeup(index, record));
        return !isOurs && ++sampled < wakeupsSampled;
    });
}

std::vector<Handover> handoversOf(const Index& index, CpuId cpu, TimeRange range, Duration spacing) {
    std::vector<Handover> handovers;
    const RowReader row = index.row(RowKey::of(cpu));
    constexpr std::uint32_t busy = stateBit(RowState::Busy);
    std::optional<Stretch> from = row.before(range.begin + nanosecond, busy);
    if (!from)
        from = row.after(range.begin, busy);
    while (from && from->range.end <= range.end) {
        const auto to = row.after(from->range.begin, busy);
        if (!to)
            break;
        const bool changes = to->value != from->value;
        if (changes)
            handovers.push_back(
                {cpu, ThreadId{from->value.label}, ThreadId{to->value.label}, from->range.end, to->range.begin});
        // Skips what would be drawn over this arrow, and runs of one thread that only interrupts cut up.
        const auto later = row.before(to->range.begin + spacing + nanosecond, busy);
        from = changes || later->value == to->value ? later : to;
    }
    return handovers;
}

class ArrowJob : public Job {
public:
    ArrowJob(ArrowQuery query, Receiver<Arrows> receive)
        : query_(std::move(query)), receive_(std::move(receive)),
          spacing_(query_.range.length() / std::max(query_.width / pixelsPerArrow, 1)), nextBy_(query_.range.begin) {
        if (query_.thread != ThreadId::None)
            nextOf_ = query_.range.begin - nanosecond;
    }

    bool step(Chunk& chunk) override {
        const Index& index = chunk.index();
        WakeReader wakeups(*index.file, index.tables.wakeups);
        do {
            // Both kinds go through the range together, so that they can share the open chunk of wake-ups.
            const bool hasMoreBy = query_.thread != ThreadId::None && nextBy_ <= query_.range.end;
            if (nextOf_ && (!hasMoreBy || *nextOf_ <= nextBy_)) {
                const std::optional<Timestamp> found = addWakeupOf(index, wakeups, query_, *nextOf_, arrows_);
                nextOf_ = found ? std::optional(*found + spacing_) : std::nullopt;
            } else if (hasMoreBy) {
                addWakeupBy(index, wakeups, query_.thread, {nextBy_, nextBy_ + spacing_}, arrows_);
                nextBy_ += spacing_ + nanosecond;
            } else if (!query_.cpus.empty()) {
                const std::vector<Handover> found = handoversOf(index, query_.cpus.back(), query_.range, spacing_);
                arrows_.handovers.insert(arrows_.handovers.end(), found.begin(), found.end());
                query_.cpus.pop_back();
            } else {
                chunk.deliver(receive_, std::move(arrows_));
                return true;
            }
        } while (!chunk.timeIsUp());
        return false;
    }

private:
    ArrowQuery query_;
    Receiver<Arrows> receive_;
    Duration spacing_;
    std::optional<Timestamp> nextOf_;
    Timestamp nextBy_;
    Arrows arrows_;
};

} // namespace

Ticket requestArrows(Scheduler& scheduler, ArrowQuery query, Receiver<Arrows> receive) {
    return scheduler.submit(std::make_unique<ArrowJob>(std::move(query), std::move(receive)), Priority::Normal);
}

} // namespace weft
