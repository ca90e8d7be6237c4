#include "core/state/survey/disk_pairs.hpp"

namespace weft {

void DiskPairs::add(Moment at, HostId host, const DiskEvent& event) {
    const Key key{host, event.device, event.sector};
    // Flushes and commands all look alike, so that nothing shows which completion is whose.
    const bool isDistinct = event.operation != DiskOperation::Other || (event.sectors > 0 && !event.isPassthrough);
    if (event.step == DiskEvent::Step::Issue) {
        Issue& issue = issues_.emplace_back(Issue{at, key});
        if (isDistinct)
            inFlight_[key] = &issue;
    } else if (const auto issue = isDistinct ? inFlight_.extract(key) : decltype(inFlight_)::node_type()) {
        issue.mapped()->isCompleted = true;
    }
}

void DiskPairs::judge(Position end, const BlindSpots& disks, std::vector<Note>& notes) {
    for (; !issues_.empty() && issues_.front().at.position < end; issues_.pop_front()) {
        const Issue& issue = issues_.front();
        if (issue.isCompleted)
            continue;
        const HostId host = std::get<HostId>(issue.key);
        const Position position = issue.at.position;
        if (disks.onAnyCpu(host, position, position) || disks.coverageAt(host, position).reach != Reach::AllThreads)
            notes.push_back({.at = issue.at, .kind = Note::Kind::Unpaired, .host = host});
        if (const auto found = inFlight_.find(issue.key); found != inFlight_.end() && found->second == &issue)
            inFlight_.erase(found);
    }
}

} // namespace weft
