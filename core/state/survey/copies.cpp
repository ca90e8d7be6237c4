#include "core/state/survey/copies.hpp"

#include "core/state/bindings/same_event.hpp"

#include <set>

namespace weft {

namespace {

/// A virtual CPU can stand still for this long between two records of one event.
constexpr Duration longestStall = std::chrono::milliseconds(500);

} // namespace

CopyFinder::CopyFinder(const EventStore& store, const Bindings& bindings) : store_(&store) {
    struct Rivals {
        std::uint32_t number = 0;
        std::size_t firstChannel = 0;
        bool areSeveral = false;
    };
    std::map<std::tuple<HostId, std::string_view, std::string_view>, Rivals> byName;
    // Two channels of like layout can be declared as one, which then has two streams for a CPU.
    std::set<std::pair<std::size_t, CpuId>> sources;
    std::set<std::size_t> doubledChannels;
    for (std::size_t number = 0; number < store.streams().size(); ++number)
        if (const Bindings::Stream& stream = bindings.of(idAt<StreamId>(number));
            stream.cpu != CpuId::None && !sources.emplace(stream.channel, stream.cpu).second)
            doubledChannels.insert(stream.channel);

    std::vector<const Rivals*> rivalsOfType;
    for (std::size_t number = 0; number < store.typeCount(); ++number) {
        const auto type = idAt<TypeId>(number);
        const std::size_t channel = bindings.channelOf(type);
        const TracerProfile& profile = bindings.profile(bindings.channels()[channel].trace);
        const auto key = std::tuple(bindings.channels()[channel].host, std::string_view(profile.bufferOwner),
                                    profile.bareName(store.type(type).name));
        Rivals& rivals =
            byName.try_emplace(key, Rivals{static_cast<std::uint32_t>(byName.size()), channel}).first->second;
        rivals.areSeveral |=
            (rivals.firstChannel != channel || doubledChannels.contains(channel)) && profile.tracer != Tracer::Other;
        rivalsOfType.push_back(&rivals);
    }
    for (const Rivals* rivals : rivalsOfType)
        rivalry_.push_back(rivals->areSeveral ? rivals->number : noRivalry);
}

bool CopyFinder::findOriginal(const BoundEvent& event) {
    const CpuId cpu = event.cpu();
    if (cpu == CpuId::None)
        return false;
    std::unique_ptr<Recent>& recent = recent_[cpu];
    if (!recent)
        recent = std::make_unique<Recent>();
    const StoredEvent& stored = event.stored;
    const std::uint64_t fingerprint =
        fingerprintOf(stored, store_->type(stored.type), *event.stream.profile) + rivalry_[raw(stored.type)];

    // Streams that are filtered apart hold like events at other times, so only proven twins get the benefit of doubt.
    const bool areTwins = recent->confirmed >= stored.time - 2 * longestStall;
    const Timestamp earliest = stored.time - (areTwins ? longestStall : copyDistance);
    const std::size_t size = recent->ring.size();
    for (std::size_t age = 1; age <= size; ++age) {
        Original& original = recent->ring[(recent->next + size - age) % size];
        if (original.time < earliest)
            break;
        if (original.fingerprint != fingerprint)
            continue;
        const bool isClose = stored.time - original.time <= copyDistance;
        if (std::ranges::find(original.streams, stored.stream) != original.streams.end()) {
            if (isClose)
                continue;
            break;
        }
        original.streams.push_back(stored.stream);
        if (isClose)
            recent->confirmed = stored.time;
        return true;
    }
    recent->ring[recent->next] = {fingerprint, stored.time, {stored.stream}};
    recent->next = (recent->next + 1) % size;
    return false;
}

} // namespace weft
