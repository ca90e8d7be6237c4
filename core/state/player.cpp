#include "core/state/player.hpp"

#include "core/state/look_ahead.hpp"

namespace weft {

Player::Player(const EventStore& store, const Bindings& bindings, NameTable& names)
    : store_(&store), bindings_(&bindings), names_(&names), cursor_(store), machine_(bindings.coverage(), names),
      translator_(machine_, names, store.streams().size()) {
    rewind();
}

void Player::rewind() {
    Checkpoint start{.places = std::vector<StreamPlace>(store_->streams().size())};
    start.state.hosts.resize(bindings_->hostNames().size());
    restore(std::move(start));
}

void Player::restore(Checkpoint checkpoint) {
    cursor_.moveTo(std::move(checkpoint.places));
    machine_.restore(std::move(checkpoint.state));
    position_ = checkpoint.position;
    time_ = checkpoint.time;
    pending_ = false;
    markedAt_.reset();
    findWorkLeft();
}

void Player::findWorkLeft() {
    needsCare_ = position_ == Position{0};
    for (std::size_t index = 0; index < store_->streams().size(); ++index) {
        const Bindings::Stream& stream = bindings_->of(idAt<StreamId>(index));
        needsCare_ |= stream.profile->isKernel && !state().hosts.at(raw(stream.host)).started;
    }
}

void Player::forEachKernelCpu(Timestamp time, std::optional<HostId> host, const std::function<void(CpuId)>& visit) {
    for (std::size_t index = 0; index < store_->streams().size(); ++index) {
        const Bindings::Stream& stream = bindings_->of(idAt<StreamId>(index));
        if (stream.cpu != CpuId::None && stream.topics.has(Topic::Switches) &&
            stream.host == host.value_or(stream.host)) {
            machine_.at(time, position_, stream.host, stream.cpu);
            visit(stream.cpu);
        }
    }
}

bool Player::prepare(Timestamp until) {
    while (event_.isMarker() && event_.time <= until) {
        // The trace ends with its last event, whatever its streams say after that.
        if (raw(position_) >= store_->decodedEvents() || !applyMarker(event_))
            return false;
        cursor_.advance();
        markedAt_ = position_;
        if (!peek())
            return false;
    }
    if (event_.time > until)
        return false;

    const Bindings::Stream& stream = bindings_->of(event_.stream);
    const bool startsHost = stream.profile->isKernel && !state().hosts[raw(stream.host)].started;
    if (startsHost && !startHost(event_))
        return false;
    if (position_ == Position{0})
        forEachKernelCpu(event_.time, std::nullopt, [&](CpuId) { machine_.showCoverage(); });
    if (startsHost || position_ == Position{1})
        findWorkLeft();
    return true;
}

bool Player::applyMarker(const StoredEvent& marker) {
    const Bindings::Stream& stream = bindings_->of(marker.stream);
    const GapEdge edge{.begins = marker.marker() == Marker::LossBegins || marker.marker() == Marker::StreamEnds,
                       .isLoss = marker.marker() == Marker::LossBegins || marker.marker() == Marker::LossEnds,
                       .topics = stream.topics};
    if (!edge.isLoss && !stream.profile->streamsTellCoverage)
        return true;

    std::optional<Mention> thread = Mention();
    if (!edge.begins && stream.topics.has(Topic::Switches) && state().hosts[raw(stream.host)].started)
        thread = lookAheadForThread(*store_, *bindings_, *names_, places(), stream.cpu);
    if (!thread)
        return false;
    machine_.at(marker.time, position_, stream.host, stream.cpu);
    machine_.apply(edge);
    if (machine_.cpu().switchesAreSeen())
        machine_.confirmCurrent(*thread);
    return true;
}

bool Player::startHost(const StoredEvent& first) {
    const HostId host = bindings_->of(first.stream).host;
    // Nothing may change until all answers are there, or the state would depend on the decoders' timing.
    const std::vector<StreamPlace> start = places();
    std::map<CpuId, Mention> threads;
    std::vector<CpuId> bounded;
    for (std::size_t index = 0; index < store_->streams().size(); ++index) {
        const auto id = idAt<StreamId>(index);
        const Bindings::Stream& stream = bindings_->of(id);
        if (stream.host != host || stream.cpu == CpuId::None || !stream.topics.has(Topic::Switches))
            continue;
        const auto thread = lookAheadForThread(*store_, *bindings_, *names_, start, stream.cpu);
        if (!thread)
            return false;
        threads[stream.cpu] = *thread;
        // A stream that marks its beginning is absent until then. The marker, early or late, takes that back.
        if (const auto& blocks = store_->stream(id).stored->blocks;
            stream.profile->streamsTellCoverage && !blocks.empty()) {
            Block block;
            block.openContents(*store_->stream(id).trace, blocks.front());
            if (block.runs().front().code == raw(Marker::StreamBegins))
                bounded.push_back(stream.cpu);
        }
    }

    for (const CpuId cpu : bounded) {
        machine_.at(first.time, position_, host, cpu);
        machine_.expectStream();
    }
    machine_.at(first.time, position_, host, CpuId::None);
    machine_.startHost();
    forEachKernelCpu(first.time, host, [&](CpuId cpu) {
        if (machine_.cpu().switchesAreSeen())
            machine_.confirmCurrent(threads[cpu]);
        machine_.showCoverage();
    });
    return true;
}

} // namespace weft
