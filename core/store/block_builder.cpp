#include "core/store/block_builder.hpp"

#include "core/store/column.hpp"

namespace weft {

BlockBuilder::BlockBuilder(std::span<const EventType> types, std::size_t blockItems)
    : blockItems_(blockItems), runs_(firstEventCode, Run{.fields = 1}),
      order_(maxBlockItems * 2 * maxVarintSize, '\0') {
    for (const EventType& type : types)
        runs_.push_back({.fields = static_cast<std::uint32_t>(type.fields.size())});
    start(Timestamp::min());
}

void BlockBuilder::start(Timestamp notBefore) {
    for (const std::uint32_t code : usedCodes_)
        runs_[code].items = 0;
    usedCodes_.clear();
    summary_ = {.range = {notBefore, notBefore}};
    orderSize_ = 0;
    texts_.clear();
    textNumbers_.clear();
}

std::uint64_t* BlockBuilder::addItem(Timestamp time, std::uint32_t code) {
    time = std::max(time, summary_.range.end);
    if (summary_.items++ == 0)
        summary_.range = {time, time};

    Run& run = runs_[code];
    if (run.items == 0) {
        run.indexInBlock = static_cast<std::uint32_t>(usedCodes_.size());
        usedCodes_.push_back(code);
    }
    char* out = putVarint(order_.data() + orderSize_, run.indexInBlock);
    out = putVarint(out, static_cast<std::uint64_t>(toNs(time)) - static_cast<std::uint64_t>(toNs(summary_.range.end)));
    orderSize_ = static_cast<std::size_t>(out - order_.data());
    summary_.range.end = time;

    const std::size_t used = std::size_t{run.items++} * run.fields;
    if (run.slots.size() < used + run.fields)
        run.slots.resize(2 * used + run.fields);
    return run.slots.data() + used;
}

void BlockBuilder::addMarker(Timestamp time, Marker marker, std::uint64_t lostEvents) {
    *addItem(time, static_cast<std::uint32_t>(marker)) = lostEvents;
    summary_.lostEvents += lostEvents;
}

std::uint64_t BlockBuilder::text(std::string_view text) {
    const auto [entry, isNew] = textNumbers_.try_emplace(absl::string_view(text.data(), text.size()),
                                                         static_cast<std::uint32_t>(textNumbers_.size()));
    if (isNew) {
        appendVarint(texts_, text.size());
        texts_ += text;
    }
    return entry->second;
}

EncodedBlock BlockBuilder::finish(std::optional<std::uint32_t> cpu) {
    EncodedBlock block = encode(extent(), cpu);
    start(summary_.range.end);
    return block;
}

BlockBuilder::Extent BlockBuilder::extent() const {
    Extent extent{summary_, {}, orderSize_, textNumbers_.size(), texts_.size()};
    extent.runItems.reserve(usedCodes_.size());
    for (const std::uint32_t code : usedCodes_)
        extent.runItems.push_back(runs_[code].items);
    return extent;
}

EncodedBlock BlockBuilder::encode(const Extent& extent, std::optional<std::uint32_t> cpu) const {
    EncodedBlock block{.summary = extent.summary};
    block.summary.cpu = cpu ? std::int64_t{*cpu} : -1;

    std::string values;
    appendVarint(block.bytes, extent.runItems.size());
    for (std::size_t index = 0; index < extent.runItems.size(); ++index) {
        const Run& run = runs_[usedCodes_[index]];
        appendVarint(block.bytes, usedCodes_[index]);
        appendVarint(block.bytes, extent.runItems[index]);
        for (std::size_t field = 0; field < run.fields; ++field)
            Column::append(values, run.slots.data() + field, extent.runItems[index], run.fields);
    }
    appendVarint(values, extent.texts);
    values.append(texts_, 0, extent.textBytes);
    appendCompressed(block.bytes, values);
    appendCompressed(block.bytes, {order_.data(), extent.orderBytes});
    return block;
}

} // namespace weft
