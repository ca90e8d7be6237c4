#include "core/analysis/recorded.hpp"

#include "core/requests/index.hpp"
#include "core/state/bindings/call_rules.hpp"

namespace weft {

TraceCoverage::TraceCoverage(const Index& index) {
    for (const Coverage& coverage : index.bindings.coverage())
        hosts.push_back({coverage, {}, coverage.allCalls, coverage.allCalls});
    for (std::size_t trace = 0; trace < index.store.traces().size(); ++trace) {
        const TraceDescription& description = index.store.traces()[trace]->description;
        const HostId id = index.bindings.hostOfTrace(trace);
        Recorded& host = hosts[raw(id)];
        host.losses |= description.reportsLosses;
        for (std::size_t type = 0; type < description.types.size(); ++type) {
            const Binding& binding = index.bindings.of(idAt<TypeId>(hostOfType.size()));
            const bool isCall = binding.meaning == Meaning::CallEntry && binding.call;
            host.tallies[raw(binding.tally)] = true;
            host.reads |= isCall && binding.call->effect == FileEffect::Read;
            host.writes |= isCall && binding.call->effect == FileEffect::Write;
            host.diskSizes |= binding.meaning == Meaning::DiskIssue && binding.has(Role::Size);
            hostOfType.push_back(id);
        }
    }
}

bool TraceCoverage::anyHas(Topic topic) const {
    return std::ranges::any_of(hosts, [&](const Recorded& host) { return host.has(topic); });
}

} // namespace weft
