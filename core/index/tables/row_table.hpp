#pragma once

#include "core/index/tables/row_reader.hpp"
#include "core/state/journal.hpp"

#include <absl/container/flat_hash_map.h>

#include <deque>

namespace weft {

/// The history of every timeline row.
class RowTable {
public:
    void add(RecordFile& file, const Journal& journal);
    /// Moves all closed intervals to the file.
    void finish(RecordFile& file);

    /// The row's last interval lasts until `end`.
    RowReader read(const RecordFile& file, RowKey key, Timestamp end) const;
    /// All but the threads' own.
    const std::vector<RowKey>& otherKeys() const { return otherKeys_; }

    /// Only after finish().
    template <class Archive>
    void serialize(Archive& archive) {
        archive(closed_, roots_, otherKeys_, others_);
        for (std::size_t index = indexOfKey_.size(); index < otherKeys_.size(); ++index)
            indexOfKey_[otherKeys_[index]] = index;
    }

private:
    /// What stays in memory of a thread's row when its life has ended. Traces have them by the hundred thousand.
    struct ClosedRow {
        using StoredAsBytes = void;

        /// Where its top node lies in `roots_`.
        std::uint64_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t level = 0;
        Timestamp begin;
        Interval last;

        bool isEmpty() const { return size == 0 && last.value.state == RowState::Absent; }
    };

    RowRoot rootOf(const ClosedRow& row) const;
    RowTree& open(ThreadId thread);
    void close(RecordFile& file, ThreadId thread);
    RowTree& other(RowKey key);

    // By ThreadId. A row that is open counts, and else the closed one.
    std::vector<std::unique_ptr<RowTree>> open_;
    std::deque<ClosedRow> closed_;
    std::string roots_;
    std::vector<RowKey> otherKeys_;
    std::vector<RowTree> others_;
    absl::flat_hash_map<RowKey, std::size_t> indexOfKey_;
};

} // namespace weft
