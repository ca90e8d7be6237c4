#include "core/history/row_table.hpp"

namespace weft {

namespace {

void compact(RecordFile& file, RowTree& row) {
    while (row.tail.size() > 1)
        row.store(file, std::min(row.tail.size() - 1, intervalsPerLeaf));
    row.tail.shrink_to_fit();
}

} // namespace

void RowTable::add(RecordFile& file, const Journal& journal) {
    for (const auto& change : journal.threadChanges) {
        if (raw(change.owner) >= threads_.size())
            threads_.resize(raw(change.owner) + 1);
        RowTree& row = threads_[raw(change.owner)];
        row.change(file, change.range.end, {change.next.state, change.next.label});
        // A life has ended, unless it is an idle task's, which is absent whenever its CPU works.
        if (change.next.state == RowState::Absent && change.previous.state != RowState::Idle)
            compact(file, row);
    }
    for (const auto& change : journal.cpuChanges)
        other(RowKey::of(change.owner)).change(file, change.range.end, {change.next.state, change.next.label});
    for (const RowChange& change : journal.rowChanges)
        other(change.row).change(file, change.time, {change.state, change.label});
}

void RowTable::finish(RecordFile& file) {
    for (RowTree& row : threads_)
        compact(file, row);
    for (RowTree& row : others_)
        compact(file, row);
}

RowTree& RowTable::other(RowKey key) {
    const auto [entry, isNew] = indexOfKey_.try_emplace(key, others_.size());
    if (isNew) {
        otherKeys_.push_back(key);
        others_.emplace_back();
    }
    return others_[entry->second];
}

const RowTree* RowTable::find(RowKey key) const {
    const RowTree* row = nullptr;
    if (key.kind == RowKind::Thread)
        row = key.owner < threads_.size() ? &threads_[key.owner] : nullptr;
    else if (const auto found = indexOfKey_.find(key); found != indexOfKey_.end())
        row = &others_.at(found->second);
    return row && !row->tail.empty() ? row : nullptr;
}

} // namespace weft
