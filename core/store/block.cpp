#include "core/store/block.hpp"

#include <array>

namespace weft {

void Block::openContents(const StoredTrace& trace, const StoredBlock& block) {
    trace_ = &trace;
    ref_ = block.ref;
    summary_ = block.summary;
    unread_ = ByteReader(trace.file->read(block.ref));
    runs_.resize(unread_.atMost(maxBlockItems));
    std::size_t items = 0;
    for (Run& run : runs_) {
        run.code = unread_.atMost(firstEventCode + trace.description.types.size() - 1);
        run.items = unread_.atMost(maxBlockItems);
        items += run.items;
    }
    if (items != summary_.items || items == 0 || items > maxBlockItems)
        throw IndexDamaged();
}

void Block::openValues() {
    const auto fieldsOf = [this](const Run& run) {
        return run.code < firstEventCode ? 1 : trace_->description.types[run.code - firstEventCode].fields.size();
    };
    ByteReader values(readCompressed(unread_, values_));
    columns_.clear();
    for (const Run& run : runs_)
        for (std::size_t field = fieldsOf(run); field > 0; --field)
            columns_.emplace_back(values, run.items);
    const Column* next = columns_.data();
    for (Run& run : runs_)
        run.columns = std::exchange(next, next + fieldsOf(run));

    texts_.resize(values.atMost(values.remaining()));
    for (std::string_view& text : texts_)
        text = values.sized();
}

void Block::openOrder() {
    thread_local std::string buffer;
    ByteReader order(readCompressed(unread_, buffer));
    std::array<std::uint16_t, maxBlockItems> rows;
    std::fill_n(rows.begin(), runs_.size(), 0);
    items_.resize(summary_.items);
    auto time = static_cast<std::uint64_t>(toNs(summary_.range.begin));
    const std::size_t lastRun = runs_.size() - 1;
    for (Item& item : items_) {
        const std::uint32_t run = order.atMost(lastRun);
        time += order.varint();
        item = {timestampFromNs(static_cast<std::int64_t>(time)), run, rows[run]++};
    }
    for (std::size_t run = 0; run < runs_.size(); ++run)
        if (rows[run] != runs_[run].items)
            throw IndexDamaged();
}

} // namespace weft
