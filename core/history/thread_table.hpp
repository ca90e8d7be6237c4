#pragma once

#include "core/state/journal.hpp"

#include <absl/container/flat_hash_map.h>

namespace weft {

/// All that the trace tells of who a thread is, whenever it tells it.
struct ThreadRecord {
    Identity identity;
    Timestamp firstSeen;
    /// Each from when it was first seen.
    std::vector<std::pair<Timestamp, NameId>> names;
    /// Before an exec gave it its leader's.
    Tid firstTid = unknownTid;

    /// Before any name was seen, the first.
    NameId nameAt(Timestamp time) const;
    Tid tidAt(Timestamp time) const { return time < identity.tidSince ? firstTid : identity.tid; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(identity, firstSeen, names, firstTid);
    }
};

/// Every thread, living or dead.
class ThreadTable {
public:
    void add(const Journal& journal);

    /// By ThreadId.
    const std::vector<ThreadRecord>& records() const { return records_; }
    const ThreadRecord& operator[](ThreadId id) const { return records_.at(raw(id)); }

    // TIDs are reused, so a parent's or process's number means the thread that had it when this one was first seen.
    /// The first thread of its parent process, or None.
    ThreadId parentOf(ThreadId thread) const;
    /// The first thread of its own process, or None if it is that itself.
    ThreadId leaderOf(ThreadId thread) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(records_);
        if (holders_.empty())
            for (const ThreadRecord& record : records_)
                addHolder(record.identity);
    }

private:
    void addHolder(const Identity& thread) { holders_[{thread.host, thread.tid}].push_back(thread.id); }
    ThreadId holder(const ThreadRecord& asker, Tid tid) const;

    std::vector<ThreadRecord> records_;
    absl::flat_hash_map<std::pair<HostId, Tid>, std::vector<ThreadId>> holders_;
};

} // namespace weft
