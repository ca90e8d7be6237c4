#include "core/workspace/trace_workspace.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace weft {

ThreadKey keyOf(const RowCatalog& catalog, ThreadId thread) {
    const ThreadRow& row = catalog.threads.at(raw(thread));
    return {catalog.hosts.at(raw(row.host)), row.tid, row.birth, row.name};
}

std::vector<ThreadId> findThreads(const RowCatalog& catalog, const std::vector<ThreadKey>& keys) {
    absl::flat_hash_map<Tid, std::vector<std::size_t>> keysByTid;
    for (std::size_t number = 0; number < keys.size(); ++number)
        keysByTid[keys[number].tid].push_back(number);

    std::vector<ThreadId> threads(keys.size(), ThreadId::None);
    std::vector<int> fits(keys.size(), 0);
    for (const ThreadRow& row : catalog.threads) {
        const auto found = keysByTid.find(row.tid);
        if (found == keysByTid.end())
            continue;
        for (const std::size_t number : found->second) {
            const ThreadKey& key = keys[number];
            // A key that was made while the trace was being read can have an earlier name, or none.
            const int fit = row.name == key.name                                 ? 3
                            : std::ranges::count(row.earlierNames, key.name) > 0 ? 2
                                                                                 : row.kind != ThreadKind::Idle;
            if (fit > fits[number] && row.birth == key.birth && catalog.hosts.at(raw(row.host)) == key.host) {
                fits[number] = fit;
                threads[number] = row.id;
            }
        }
    }
    return threads;
}

} // namespace weft
