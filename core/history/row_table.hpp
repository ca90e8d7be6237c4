#pragma once

#include "core/history/row_tree.hpp"
#include "core/state/journal.hpp"

#include <absl/container/flat_hash_map.h>

namespace weft {

/// The history of every timeline row.
class RowTable {
public:
    void add(RecordFile& file, const Journal& journal);
    /// Moves all closed intervals to the file.
    void finish(RecordFile& file);

    /// Null for a row that has nothing.
    const RowTree* find(RowKey key) const;
    /// All but the threads' own.
    const std::vector<RowKey>& otherKeys() const { return otherKeys_; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(threads_, otherKeys_, others_);
        for (std::size_t index = indexOfKey_.size(); index < otherKeys_.size(); ++index)
            indexOfKey_[otherKeys_[index]] = index;
    }

private:
    RowTree& other(RowKey key);

    /// By ThreadId.
    std::vector<RowTree> threads_;
    std::vector<RowKey> otherKeys_;
    std::vector<RowTree> others_;
    absl::flat_hash_map<RowKey, std::size_t> indexOfKey_;
};

} // namespace weft
