#pragma once

#include "core/index/tables/row_tree.hpp"
#include "core/state/journal.hpp"

#include <map>

namespace weft {

/// The priorities that threads had at their context switches, on the kernel's scale.
class PriorityTable {
public:
    void add(RecordFile& file, const Journal& journal);

    /// The last that was seen by `time`, or else the first. `unknownPriority` if none ever was.
    std::int16_t at(const RecordFile& file, ThreadId thread, Timestamp time) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(threads_, changes_);
    }

private:
    struct Priorities {
        using StoredAsBytes = void;

        std::int16_t first = unknownPriority;
        std::int16_t last = unknownPriority;
    };

    void note(RecordFile& file, ThreadId thread, std::int16_t priority, Timestamp time);

    /// By ThreadId.
    std::vector<Priorities> threads_;
    /// Few threads ever change theirs.
    std::map<ThreadId, RowTree> changes_;
};

} // namespace weft
