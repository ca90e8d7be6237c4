#include "core/state/look_ahead.hpp"

#include "core/state/bindings/translator.hpp"

#include <algorithm>

namespace weft {

namespace {

/// The first item of a stream that settles the question, one way or the other.
struct Finding {
    Timestamp time = Timestamp::max();
    std::size_t block = 0;
    std::size_t item = 0;
    bool undecoded = false;
};

bool settles(const EventStore::Stream& stream, const Bindings& bindings, const Block::Run& run) {
    if (run.code < firstEventCode)
        return static_cast<Marker>(run.code) == Marker::LossBegins;
    const Binding& binding = bindings.of(stream.typeOf(run.code));
    return binding.namesOwnThread || binding.has(Role::OwnTid);
}

Finding search(const EventStore::Stream& stream, const Bindings& bindings, const StreamPlace& place, Block& block) {
    const std::vector<StoredBlock>& blocks = stream.stored->blocks;
    const auto isWanted = [&](const Block::Run& run) { return settles(stream, bindings, run); };
    for (std::size_t number = place.block; number < blocks.size(); ++number) {
        block.openContents(*stream.trace, blocks[number]);
        if (std::ranges::none_of(block.runs(), isWanted))
            continue;
        block.openValues();
        block.openOrder();
        for (std::size_t item = number == place.block ? place.item : 0; item < block.items().size(); ++item)
            if (isWanted(block.runs()[block.items()[item].run]))
                return {block.items()[item].time, number, item};
    }
    if (stream.stored->ended)
        return {};
    return {.time = blocks.empty() ? Timestamp::min() : blocks.back().summary.range.end, .undecoded = true};
}

} // namespace

std::optional<Mention> lookAheadForThread(const EventStore& store, const Bindings& bindings, NameTable& names,
                                          const std::vector<StreamPlace>& places, CpuId cpu) {
    Block block;
    Finding first;
    StreamId firstStream{};
    for (std::size_t index = 0; index < places.size(); ++index) {
        const auto id = idAt<StreamId>(index);
        if (bindings.of(id).cpu != cpu || !bindings.of(id).topics.has(Topic::Switches))
            continue;
        if (const Finding found = search(store.stream(id), bindings, places[index], block); found.time < first.time) {
            first = found;
            firstStream = id;
        }
    }
    if (first.undecoded)
        return std::nullopt;
    if (first.time == Timestamp::max())
        return Mention();

    const EventStore::Stream& stream = store.stream(firstStream);
    block.open(*stream.trace, stream.stored->blocks[first.block]);
    const Block::Item& item = block.items()[first.item];
    const Block::Run& run = block.runs()[item.run];
    const StoredEvent event{item.time, firstStream, stream.typeOf(run.code), &block, &run, item.row};
    // Where a tracer follows a program from CPU to CPU, an event says nothing of the time before it.
    if (event.isMarker() || bindings.of(firstStream).profile->mayFollowOneProgram)
        return Mention();
    return Translator::ownThread({event, bindings.of(event.type), bindings.of(firstStream)}, names);
}

} // namespace weft
