#pragma once

#include "core/state/survey/notes.hpp"

namespace weft {

/// Answers where in a part of the trace one topic is missing.
class BlindSpots {
public:
    /// `notes` is what Sources::preview() gave.
    BlindSpots(std::span<const Note> notes, Topic topic);

    /// Whether it is missing at some moment after the event at `from`, up to the one at `to`.
    bool onCpu(CpuId cpu, Position from, Position to) const { return overlaps(cpus_, cpu, from, to); }
    bool onAnyCpu(HostId host, Position from, Position to) const { return overlaps(hosts_, host, from, to); }

    /// What the host records at that event.
    Coverage coverageAt(HostId host, Position position) const;

private:
    /// The moments before these two events.
    using Spot = std::pair<Position, Position>;
    template <class Key>
    using Spots = absl::flat_hash_map<Key, std::vector<Spot>>;

    template <class Key>
    static bool overlaps(const Spots<Key>& spots, Key key, Position from, Position to) {
        const auto found = spots.find(key);
        if (found == spots.end())
            return false;
        const auto spot = std::ranges::upper_bound(found->second, from, {}, &Spot::second);
        return spot != found->second.end() && spot->first <= to;
    }

    Spots<CpuId> cpus_;
    Spots<HostId> hosts_;
    std::vector<Note> coverageChanges_;
};

/// Past every event.
constexpr Position endOfTime{~std::uint64_t{0}};

} // namespace weft
