#include "core/index/recorded.hpp"

#include "core/index/index.hpp"

namespace weft {

TraceCoverage::TraceCoverage(const Index& index, TimeRange range) {
    for (std::size_t host = 0; host < index.bindings.hostNames().size(); ++host)
        hosts.push_back({index.notes.coverage(idAt<HostId>(host), range)});
    for (std::size_t trace = 0; trace < index.store.traces().size(); ++trace)
        hosts[raw(index.bindings.hostOfTrace(trace))].losses |= index.store.traces()[trace]->description.reportsLosses;
}

bool TraceCoverage::anyHas(Topic topic) const {
    return std::ranges::any_of(hosts, [&](const Recorded& host) { return host.has(topic); });
}

std::string TraceCoverage::describeReach() const {
    Reach least = Reach::AllThreads;
    for (const Recorded& host : hosts)
        least = host.has(Topic::Switches) ? std::min(least, host.reach) : least;
    if (least == Reach::AllThreads)
        return {};
    return std::string("Only some threads were traced, so the others and the CPUs' idle time are unknown.") +
           (least == Reach::OwnEvents ? " So are all waits for a CPU, since the switches to those threads are left out."
                                      : "");
}

} // namespace weft
