#pragma once

#include "core/history/row_table.hpp"
#include "core/history/thread_table.hpp"
#include "core/history/wake_table.hpp"

namespace weft {

/// The derived tables. Each is made from the first pass's journal; to add one, list it here.
struct Tables {
    ThreadTable threads;
    RowTable rows;
    WakeTable wakeups;
    /// By TypeId.
    std::vector<std::uint64_t> typeCounts;

    void add(RecordFile& file, const Journal& journal) {
        threads.add(journal);
        rows.add(file, journal);
        wakeups.add(file, journal);
        for (const EventNote& event : journal.events)
            ++typeCounts[raw(event.type)];
    }

    /// After the last event.
    void finish(RecordFile& file) {
        rows.finish(file);
        wakeups.finish(file);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(threads, rows, wakeups, typeCounts);
    }
};

} // namespace weft
