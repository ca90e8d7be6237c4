#include "core/index/recorded.hpp"

#include "core/index/index.hpp"

namespace weft {

TraceCoverage::TraceCoverage(const Index& index, TimeRange range) {
    for (std::size_t host = 0; host < index.bindings.hostNames().size(); ++host) {
        Recorded& recorded = hosts.emplace_back(Recorded{index.notes.coverage(idAt<HostId>(host), range)});
        if (recorded.has(Subtopic::AllCalls))
            recorded.subtopics.add({Subtopic::Reads, Subtopic::Writes});
    }
    for (std::size_t trace = 0; trace < index.store.traces().size(); ++trace)
        hosts[raw(index.bindings.hostOfTrace(trace))].losses |= index.store.traces()[trace]->description.reportsLosses;
}

bool TraceCoverage::anyHas(Topic topic) const {
    return std::ranges::any_of(hosts, [&](const Recorded& host) { return host.has(topic); });
}

} // namespace weft
