#include "core/queries/timeline.hpp"

#include "core/queries/titles.hpp"
#include "core/requests/job.hpp"

namespace weft {

namespace {

constexpr int pixelsPerArrow = 6;
constexpr Duration tick{1};

/// Wake-ups of other threads are not indexed by waker, so in a wide view each arrow's worth of time is sampled.
constexpr int wakeupsSampled = 512;

void addWakeupsOf(const Index& index, const ArrowQuery& query, Duration spacing, Arrows& arrows) {
    const RowReader row = index.row(RowKey::of(query.thread));
    WakeReader wakeups(*index.file, index.tables.wakeups);
    for (Timestamp time = query.range.begin - tick;;) {
        const auto runnable = row.after(time, stateBit(RowState::Runnable));
        if (!runnable)
            return;
        const auto record = wakeups.find(query.thread, runnable->range.begin);
        if (record && record->waker.sent <= query.range.end)
            arrows.wakeups.push_back(describeWakeup(index, *record));
        time = runnable->range.begin + spacing;
        if (runnable->range.begin > query.range.end)
            return;
    }
}

void addWakeupsBy(const Index& index, const ArrowQuery& query, Duration spacing, Arrows& arrows) {
    WakeReader wakeups(*index.file, index.tables.wakeups);
    for (Timestamp time = query.range.begin; time <= query.range.end; time += spacing + tick) {
        int sampled = 0;
        wakeups.forEach({time, time + spacing}, [&](const WakeRecord& record) {
            const bool isOurs = record.waker.thread == query.thread && !record.waker.isHandler();
            if (isOurs)
                arrows.wakeups.push_back(describeWakeup(index, record));
            return !isOurs && ++sampled < wakeupsSampled;
        });
    }
}

void addHandovers(const Index& index, CpuId cpu, TimeRange range, Duration spacing, Arrows& arrows) {
    const RowReader row = index.row(RowKey::of(cpu));
    constexpr std::uint32_t busy = stateBit(RowState::Busy);
    std::optional<Stretch> from = row.before(range.begin + tick, busy);
    if (!from)
        from = row.after(range.begin, busy);
    while (from && from->range.end <= range.end) {
        const auto to = row.after(from->range.begin, busy);
        if (!to)
            return;
        const bool changes = to->value != from->value;
        if (changes)
            arrows.handovers.push_back(
                {cpu, ThreadId{from->value.label}, ThreadId{to->value.label}, from->range.end, to->range.begin});
        // Skips what would be drawn over this arrow, and runs of one thread that only interrupts cut up.
        const auto later = row.before(to->range.begin + spacing + tick, busy);
        from = changes || later->value == to->value ? later : to;
    }
}

} // namespace

Ticket requestArrows(Scheduler& scheduler, ArrowQuery query, Receiver<Arrows> receive) {
    const Duration spacing = query.range.length() / std::max(query.width / pixelsPerArrow, 1);
    return submitSteps(
        scheduler, Priority::Normal,
        [spacing, query = std::move(query), receive = std::move(receive), arrows = Arrows()](Chunk& chunk) mutable {
            Arrows found = arrows;
            if (query.thread != ThreadId::None) {
                addWakeupsOf(chunk.index(), query, spacing, found);
                addWakeupsBy(chunk.index(), query, spacing, found);
                query.thread = ThreadId::None;
            } else if (!query.cpus.empty()) {
                addHandovers(chunk.index(), query.cpus.back(), query.range, spacing, found);
                query.cpus.pop_back();
            } else {
                chunk.deliver(receive, std::move(found));
                return true;
            }
            arrows = std::move(found);
            return false;
        });
}

} // namespace weft
