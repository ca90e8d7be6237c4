#include "core/state/survey/look_ahead.hpp"

#include "core/state/bindings/translator.hpp"

namespace weft {

std::optional<Mention> lookAheadForThread(const EventStore& store, const Bindings& bindings, NameTable& names,
                                          StreamId id, const StreamPlace& place) {
    const Bindings::Stream& bound = bindings.of(id);
    // Such a tracer may follow a program from CPU to CPU, so an event says nothing of the time before it.
    if (bound.profile->streamsAreJustEvents || !bindings.channels()[bound.channel].declaresSwitches)
        return Mention();

    const EventStore::Stream& stream = store.stream(id);
    const auto settles = [&](const Block::Run& run) {
        if (run.code < firstEventCode)
            return static_cast<Marker>(run.code) == Marker::LossBegins;
        const Binding& binding = bindings.of(stream.typeOf(run.code));
        return binding.namesOwnThread || binding.has(Role::OwnTid);
    };
    const std::vector<StoredBlock>& blocks = stream.stored->blocks;
    Block block;
    for (std::size_t number = place.block; number < blocks.size(); ++number) {
        block.openContents(*stream.trace, blocks[number]);
        if (std::ranges::none_of(block.runs(), settles))
            continue;
        block.openValues();
        block.openOrder();
        for (std::size_t index = number == place.block ? place.item : 0; index < block.items().size(); ++index) {
            const Block::Item& item = block.items()[index];
            const Block::Run& run = block.runs()[item.run];
            if (!settles(run))
                continue;
            const StoredEvent event{item.time, id, stream.typeOf(run.code), &block, &run, item.row};
            return event.isMarker() ? Mention() : Translator::ownThread({event, bindings.of(event.type), bound}, names);
        }
    }
    return stream.stored->ended ? std::optional(Mention()) : std::nullopt;
}

} // namespace weft
