#pragma once

#include "core/base/ids.hpp"
#include "core/store/stored_trace.hpp"

#include <span>

namespace weft {

/// The open traces as one: it numbers their streams and event types in a row.
class EventStore {
public:
    struct Stream {
        const StoredTrace* trace = nullptr;
        const StreamDescription* description = nullptr;
        const StoredStream* stored = nullptr;
        std::uint32_t traceIndex = 0;
        /// The TypeId of its trace's first type.
        std::uint32_t firstType = 0;

        /// For the code of a run of events.
        TypeId typeOf(std::uint32_t code) const { return TypeId{firstType + code - firstEventCode}; }
    };

    /// The traces have been described. They may still gain blocks.
    explicit EventStore(std::vector<std::shared_ptr<const StoredTrace>> traces);

    std::span<const std::shared_ptr<const StoredTrace>> traces() const { return traces_; }
    std::span<const Stream> streams() const { return streams_; }
    const Stream& stream(StreamId id) const { return streams_[raw(id)]; }
    std::size_t typeCount() const { return types_.size(); }
    const EventType& type(TypeId id) const { return *types_[raw(id)]; }

    std::uint64_t decodedEvents() const;

private:
    std::vector<std::shared_ptr<const StoredTrace>> traces_;
    std::vector<Stream> streams_;
    std::vector<const EventType*> types_;
};

} // namespace weft
