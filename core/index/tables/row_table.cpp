#include "core/index/tables/row_table.hpp"

#include "core/base/errors.hpp"

namespace weft {

void RowTable::add(RecordFile& file, const Journal& journal) {
    for (const auto& change : journal.threadChanges) {
        const std::size_t thread = raw(change.owner);
        RowTree& row = thread < open_.size() && open_[thread] ? *open_[thread] : open(change.owner);
        row.change(file, change.range.end, {change.next.state, change.next.label});
        // A row that has gone on after such an end stays open: an idle task is absent whenever its CPU works.
        if (change.next.state == RowState::Absent && closed_[thread].isEmpty())
            close(file, change.owner);
    }
    for (const auto& change : journal.cpuChanges)
        other(RowKey::of(change.owner)).change(file, change.range.end, {change.next.state, change.next.label});
    for (const RowChange& change : journal.rowChanges)
        other(change.row).change(file, change.time, {change.state, change.label});
}

void RowTable::finish(RecordFile& file) {
    for (std::size_t thread = 0; thread < open_.size(); ++thread)
        if (open_[thread])
            close(file, idAt<ThreadId>(thread));
    for (RowTree& row : others_)
        row.compact(file);
}

RowRoot RowTable::rootOf(const ClosedRow& row) const {
    if (row.offset > roots_.size())
        throw IndexDamaged();
    return {std::string_view(roots_).substr(row.offset, row.size), row.begin, row.level};
}

RowTree& RowTable::open(ThreadId thread) {
    if (raw(thread) >= open_.size()) {
        open_.resize(raw(thread) + 1);
        closed_.resize(open_.size());
    }
    RowTree& row = *(open_[raw(thread)] = std::make_unique<RowTree>());
    if (const ClosedRow& closed = closed_[raw(thread)]; !closed.isEmpty()) {
        const RowRoot root = rootOf(closed);
        row.nodes.resize(root.bytes.empty() ? 0 : root.level + 1);
        for (RowNodeReader reader(root.bytes, root.begin); const RowSummary* child = reader.next();)
            row.nodes.back().append(*child);
        row.tail = {closed.last};
    }
    return row;
}

void RowTable::close(RecordFile& file, ThreadId thread) {
    const std::unique_ptr<RowTree> row = std::move(open_[raw(thread)]);
    row->compact(file);
    ClosedRow& closed = closed_[raw(thread)] = {.offset = roots_.size()};
    if (!row->tail.empty())
        closed.last = row->tail.back();
    if (row->nodes.empty())
        return;
    const RowNode& top = row->nodes.back();
    roots_ += top.bytes;
    closed.size = static_cast<std::uint32_t>(top.bytes.size());
    closed.level = static_cast<std::uint32_t>(row->nodes.size() - 1);
    closed.begin = top.begin;
}

RowTree& RowTable::other(RowKey key) {
    const auto [entry, isNew] = indexOfKey_.try_emplace(key, others_.size());
    if (isNew) {
        otherKeys_.push_back(key);
        others_.emplace_back();
    }
    return others_[entry->second];
}

RowReader RowTable::read(const RecordFile& file, RowKey key, Timestamp end) const {
    if (key.kind != RowKind::Thread) {
        if (const auto found = indexOfKey_.find(key); found != indexOfKey_.end())
            return {file, others_.at(found->second), end};
    } else if (key.owner < open_.size() && open_[key.owner]) {
        return {file, *open_[key.owner], end};
    } else if (key.owner < closed_.size() && !closed_[key.owner].isEmpty()) {
        const ClosedRow& row = closed_[key.owner];
        return {file, rootOf(row), {&row.last, 1}, end};
    }
    return {file, {}, {}, end};
}

} // namespace weft
