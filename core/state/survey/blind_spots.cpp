#include "core/state/survey/blind_spots.hpp"

namespace weft {

BlindSpots::BlindSpots(std::span<const Note> notes, Topic topic) {
    absl::flat_hash_map<HostId, int> blindCpus;
    for (const Note& note : notes) {
        if (note.kind == Note::Kind::Coverage)
            coverageChanges_.push_back(note);
        if (note.kind != Note::Kind::Gap)
            continue;
        const auto spots = cpus_.find(note.cpu);
        const bool wasBlind = spots != cpus_.end() && spots->second.back().second == endOfTime;
        if (note.gap.missing.has(topic) == wasBlind)
            continue;
        if (wasBlind) {
            spots->second.back().second = note.at.position;
            if (--blindCpus[note.host] == 0)
                hosts_[note.host].back().second = note.at.position;
        } else {
            cpus_[note.cpu].emplace_back(note.at.position, endOfTime);
            if (blindCpus[note.host]++ == 0)
                hosts_[note.host].emplace_back(note.at.position, endOfTime);
        }
    }
}

Coverage BlindSpots::coverageAt(HostId host, Position position) const {
    Coverage coverage;
    for (const Note& change : coverageChanges_)
        if (change.host == host && change.at.position <= position)
            coverage = change.coverage;
    return coverage;
}

} // namespace weft
