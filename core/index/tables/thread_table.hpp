#pragma once

#include "core/state/journal.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <span>

namespace weft {

/// All that the trace tells of who a thread is, whenever it tells it.
struct ThreadRecord {
    Identity identity;
    Timestamp firstSeen;
    /// Each from when it was first seen.
    absl::InlinedVector<std::pair<Timestamp, NameId>, 2> names;
    /// Before an exec gave it its leader's.
    Tid firstTid = unknownTid;
    /// It had a name for no time at all, which `names` leaves out.
    bool hadPassingName = false;

    /// Before any name was seen, the first.
    NameId nameAt(Timestamp time) const;
    /// Up to `most` of `names`, with the one of `time` as near to their middle as can be.
    std::span<const std::pair<Timestamp, NameId>> namesAround(Timestamp time, std::size_t most) const;
    Tid tidAt(Timestamp time) const { return time < identity.tidSince ? firstTid : identity.tid; }

    template <class Archive>
    void serialize(Archive& archive) {
        auto count = static_cast<std::uint32_t>(names.size());
        archive(identity, firstSeen, firstTid, hadPassingName, count);
        for (std::size_t name = 0; name < count; ++name)
            archive(name < names.size() ? names[name] : names.emplace_back());
    }
};

/// Every thread, living or dead.
class ThreadTable {
public:
    void add(const Journal& journal);

    /// By ThreadId.
    const std::deque<ThreadRecord>& records() const { return records_; }
    const ThreadRecord& operator[](ThreadId id) const { return records_.at(raw(id)); }

    // TIDs are reused, so a parent's or process's number means the thread that had it when this one was first seen.
    /// The first thread of its parent process, or None.
    ThreadId parentOf(ThreadId thread) const;
    /// The first thread of its own process, or None if it is that itself.
    ThreadId leaderOf(ThreadId thread) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(records_);
        if (!holders_.empty())
            return;
        holders_.reserve(records_.size());
        for (const ThreadRecord& record : records_)
            addHolder(record.identity);
    }

private:
    void addHolder(const Identity& thread) { holders_[{thread.host, thread.tid}].push_back(thread.id); }
    ThreadId holder(const ThreadRecord& asker, Tid tid) const;

    std::deque<ThreadRecord> records_;
    absl::flat_hash_map<std::pair<HostId, Tid>, absl::InlinedVector<ThreadId, 4>> holders_;
};

} // namespace weft
