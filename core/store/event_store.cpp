#include "core/store/event_store.hpp"

namespace weft {

EventStore::EventStore(std::vector<std::shared_ptr<const StoredTrace>> traces) : traces_(std::move(traces)) {
    for (std::uint32_t index = 0; index < traces_.size(); ++index) {
        const StoredTrace& trace = *traces_[index];
        for (std::size_t stream = 0; stream < trace.streams.size(); ++stream)
            streams_.push_back({&trace, &trace.description.streams.at(stream), &trace.streams[stream], index,
                                static_cast<std::uint32_t>(types_.size())});
        for (const EventType& type : trace.description.types)
            types_.push_back(&type);
    }
}

std::uint64_t EventStore::decodedEvents() const {
    std::uint64_t events = 0;
    for (const auto& trace : traces_)
        events += trace->events;
    return events;
}

} // namespace weft
