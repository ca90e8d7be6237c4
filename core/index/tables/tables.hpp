#pragma once

#include "core/index/tables/disk_table.hpp"
#include "core/index/tables/event_mode_table.hpp"
#include "core/index/tables/event_thread_table.hpp"
#include "core/index/tables/priority_table.hpp"
#include "core/index/tables/row_table.hpp"
#include "core/index/tables/sum_table.hpp"
#include "core/index/tables/thread_table.hpp"
#include "core/index/tables/wake_table.hpp"

namespace weft {

/// The derived tables. Each is made from the first pass's journal; to add one, list it here.
struct Tables {
    ThreadTable threads;
    EventThreadTable eventThreads;
    EventModeTable eventModes;
    RowTable rows;
    WakeTable wakeups;
    SumTable sums;
    DiskTable disks;
    PriorityTable priorities;
    /// By TypeId.
    std::vector<std::uint64_t> typeCounts;

    void add(RecordFile& file, const Journal& journal) {
        threads.add(journal);
        eventThreads.add(file, journal);
        eventModes.add(file, journal);
        rows.add(file, journal);
        wakeups.add(file, journal);
        sums.add(journal);
        disks.add(file, journal);
        priorities.add(file, journal);
        for (const EventNote& event : journal.events)
            ++typeCounts[raw(event.type)];
    }

    /// After the journal that ends at a checkpoint.
    void endPeriod(RecordFile& file) { sums.endPeriod(file); }

    /// After the last event.
    void finish(RecordFile& file) {
        eventThreads.finish(file);
        eventModes.finish(file);
        rows.finish(file);
        wakeups.finish(file);
        disks.finish(file);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(threads, eventThreads, eventModes, rows, wakeups, sums, disks, priorities, typeCounts);
    }
};

} // namespace weft
