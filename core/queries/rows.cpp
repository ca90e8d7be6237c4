#include "core/queries/rows.hpp"

#include "core/scheduler/job.hpp"
#include "core/wording/titles.hpp"

#include <absl/container/flat_hash_set.h>

namespace weft {

namespace {

ThreadActivity activityOf(const Index& index, ThreadId thread, TimeRange range) {
    const StateTimes times = index.row(RowKey::of(thread)).timesIn(range);
    ThreadActivity activity{.waitingForCpu = times[raw(RowState::Runnable)]};
    for (std::size_t state = 0; state < rowStateCount; ++state)
        if (isOnCpu(idAt<RowState>(state)))
            activity.onCpu += times[state];
    return activity;
}

std::vector<std::string> earlierNamesOf(const Index& index, const ThreadRecord& record) {
    std::vector<std::string> names;
    absl::flat_hash_set<NameId> seen;
    for (auto change = record.names.rbegin(); change != record.names.rend(); ++change)
        if (change->second != record.identity.name && seen.insert(change->second).second)
            names.push_back(index.text(change->second));
    std::ranges::reverse(names);
    return names;
}

ThreadRow describeThread(const Index& index, const ThreadRecord& record) {
    const Identity& identity = record.identity;
    ThreadRow row{.id = identity.id,
                  .host = identity.host,
                  .tid = identity.tid,
                  .pid = known(identity.pid),
                  .ppid = known(identity.ppid),
                  .name = index.text(identity.name),
                  .earlierNames = earlierNamesOf(index, record),
                  .kind = identity.kind,
                  .treeParent = index.tables.threads.leaderOf(identity.id),
                  .birth = known(identity.birth),
                  .death = known(identity.death),
                  .cpuTime = activityOf(index, identity.id, index.range).onCpu};
    if (row.treeParent == ThreadId::None)
        row.treeParent = index.tables.threads.parentOf(identity.id);
    if (identity.contained) {
        row.vtid = identity.vtid;
        if (identity.pidNamespace != 0)
            row.pidNamespace = identity.pidNamespace;
    }
    return row;
}

/// Damaged ids can make a thread its own ancestor.
void cutCycles(std::vector<ThreadRow>& threads) {
    std::vector<ThreadId> visitedFrom(threads.size(), ThreadId::None);
    for (const ThreadRow& start : threads) {
        for (ThreadId id = start.id; id != ThreadId::None && visitedFrom[raw(id)] == ThreadId::None;) {
            visitedFrom[raw(id)] = start.id;
            ThreadId& parent = threads[raw(id)].treeParent;
            if (parent != ThreadId::None && visitedFrom[raw(parent)] == start.id)
                parent = ThreadId::None;
            id = parent;
        }
    }
}

std::shared_ptr<const RowCatalog> listRows(const Index& index) {
    auto catalog = std::make_shared<RowCatalog>();
    catalog->hosts = index.bindings.hostNames();
    catalog->threads.reserve(index.tables.threads.records().size());
    for (const ThreadRecord& record : index.tables.threads.records())
        catalog->threads.push_back(describeThread(index, record));
    cutCycles(catalog->threads);

    for (const RowKey key : index.tables.rows.otherKeys()) {
        if (index.row(key).isEmpty())
            continue;
        if (key.kind == RowKind::UserCalls) {
            std::uint32_t& depth = catalog->threads.at(key.owner).callDepth;
            depth = std::max(depth, key.part + 1);
            continue;
        }
        const CpuId cpu = key.kind == RowKind::Disk ? CpuId::None : CpuId{key.owner};
        const HostId host = key.kind == RowKind::Disk ? HostId{key.owner} : cpu == CpuId::None ? HostId{} : hostOf(cpu);
        catalog->resources.push_back({key, host, cpu, rowTitle(index, key)});
    }
    std::ranges::sort(catalog->resources, {},
                      [](const ResourceRow& row) { return std::tie(row.host, row.cpu, row.key.kind, row.title); });
    return catalog;
}

} // namespace

Ticket requestRowCatalog(Scheduler& scheduler, Receiver<std::shared_ptr<const RowCatalog>> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive),
                       [](const Chunk& chunk) { return listRows(chunk.index()); });
}

Ticket requestThreadActivity(Scheduler& scheduler, TimeRange range, Receiver<std::vector<ThreadActivity>> receive) {
    return submitSteps(
        scheduler, Priority::Normal,
        [range, receive = std::move(receive), done = std::vector<ThreadActivity>()](Chunk& chunk) mutable {
            while (done.size() < chunk.index().tables.threads.records().size()) {
                done.push_back(activityOf(chunk.index(), idAt<ThreadId>(done.size()), range));
                if (done.size() % 256 == 0 && chunk.timeIsUp())
                    return false;
            }
            chunk.deliver(receive, std::move(done));
            return true;
        });
}

} // namespace weft
