#include "core/state/bindings/same_event.hpp"

#include <absl/container/flat_hash_set.h>
#include <xxhash.h>

namespace weft {

namespace {

struct Sample {
    std::string_view name;
    /// Of the name, the CPU and the fields.
    std::uint64_t fingerprint = 0;
    Timestamp time;
};

Timestamp beginningOf(const StoredTrace& trace) {
    Timestamp begin = Timestamp::max();
    for (const StoredStream& stream : trace.streams)
        if (!stream.blocks.empty())
            begin = std::min(begin, stream.blocks.front().summary.range.begin);
    return begin;
}

Timestamp endOf(const StoredTrace& trace) {
    Timestamp end = Timestamp::min();
    for (const StoredStream& stream : trace.streams)
        if (!stream.blocks.empty())
            end = std::max(end, stream.blocks.back().summary.range.end);
    return end;
}

/// `trace-cmd split` gives each piece the whole recording's names, and the time goes on from one to the next.
bool isNextPiece(const StoredTrace& earlier, const StoredTrace& later) {
    using namespace std::chrono_literals;
    if (earlier.events == 0 || later.events == 0 || later.description.threadNames.empty() ||
        later.description.threadNames != earlier.description.threadNames)
        return false;
    const Duration gap = beginningOf(later) - endOf(earlier);
    return gap > -1ms && gap < 1s;
}

/// The trace's first events from `begin` on, in time order.
std::vector<Sample> sample(const StoredTrace& trace, const TracerProfile& profile, Timestamp begin) {
    constexpr std::size_t most = 1 << 14;
    std::vector<Sample> samples;
    Block block;
    for (const StoredStream& stream : trace.streams) {
        const std::size_t enough = samples.size() + most;
        for (const StoredBlock& stored : stream.blocks) {
            if (stored.summary.range.end < begin || samples.size() >= enough)
                continue;
            block.open(trace, stored);
            for (const Block::Item& item : block.items()) {
                const StoredEvent event{item.time, {}, {}, &block, &block.runs()[item.run], item.row};
                if (event.isMarker() || item.time < begin)
                    continue;
                const EventType& type = trace.description.types[event.run->code - firstEventCode];
                const std::string_view name = profile.bareName(type.name);
                const std::uint64_t seed = fingerprintOf(event, type, profile) + stored.summary.cpu;
                samples.push_back({name, XXH3_64bits_withSeed(name.data(), name.size(), seed), item.time});
            }
        }
        std::ranges::stable_sort(samples, {}, &Sample::time);
        samples.resize(std::min(samples.size(), most));
    }
    return samples;
}

/// Leaves in `samples` what `others` could have too.
void keepComparable(std::vector<Sample>& samples, const std::vector<Sample>& others) {
    absl::flat_hash_set<std::string_view> names;
    for (const Sample& other : others)
        names.insert(other.name);
    std::erase_if(samples, [&](const Sample& one) {
        return !names.contains(one.name) || one.time > others.back().time + copyDistance;
    });
}

} // namespace

std::uint64_t fingerprintOf(const StoredEvent& event, const EventType& type, const TracerProfile& profile) {
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const FieldType& field = type.fields[index];
        if (field.scope != FieldScope::Payload || field.kind == FieldKind::Json || profile.isCommonField(field.name))
            continue;
        if (field.kind == FieldKind::Text) {
            const std::string_view text = event.text(index);
            hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
        } else {
            const std::uint64_t bits = event.bits(index);
            hash = XXH3_64bits_withSeed(&bits, sizeof bits, hash);
        }
    }
    return hash;
}

bool areOfOneRun(const EventStore& store, std::span<const TracerProfile> profiles, std::size_t one, std::size_t other) {
    if (isNextPiece(*store.traces()[one], *store.traces()[other]) ||
        isNextPiece(*store.traces()[other], *store.traces()[one]))
        return true;
    const Timestamp begin = std::max(beginningOf(*store.traces()[one]), beginningOf(*store.traces()[other]));
    std::vector<Sample> few = sample(*store.traces()[one], profiles[one], begin);
    std::vector<Sample> many = sample(*store.traces()[other], profiles[other], begin);
    keepComparable(few, many);
    keepComparable(many, few);
    if (few.size() > many.size())
        few.swap(many);

    std::size_t shared = 0;
    for (const Sample& event : few) {
        const auto first = std::ranges::lower_bound(many, event.time - copyDistance, {}, &Sample::time);
        const auto last = std::ranges::upper_bound(many, event.time + copyDistance, {}, &Sample::time);
        shared += std::ranges::find(first, last, event.fingerprint, &Sample::fingerprint) != last;
    }
    // Two machines have ticks in common by chance, but not most of their events.
    constexpr std::size_t fewest = 4;
    return shared >= fewest && 2 * shared > few.size();
}

} // namespace weft
