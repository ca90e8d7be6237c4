#include "core/queries/state_records.hpp"

#include "core/wording/titles.hpp"

namespace weft {

namespace {

constexpr std::size_t mostNames = 20;

std::vector<FrameState> describeStack(const Index& index, const Thread& thread, Timestamp now) {
    std::vector<FrameState> stack;
    for (const Frame& frame : thread.stack())
        stack.push_back(
            {frame.mode, index.text(frame.name), frame.status, known(frame.entryTime), frame.changed, frame.cpuTime});
    if (thread.isRunning())
        stack.back().cpuTime += std::max(now - thread.top().changed, Duration::zero());
    return stack;
}

} // namespace

ThreadState describeThread(const Index& index, const Thread& thread, Timestamp now) {
    // Ids do not change, so what the trace tells of them later holds now too.
    const ThreadRecord& record = index.tables.threads[thread.id];
    const Identity& identity = record.identity;
    ThreadState result{.id = thread.id,
                       .host = index.bindings.hostNames()[raw(thread.host)],
                       .tid = thread.tid,
                       .pid = known(identity.pid),
                       .ppid = known(identity.ppid),
                       .parent = index.tables.threads.parentOf(thread.id),
                       .name = std::string(commOf(index, thread)),
                       .nameCount = record.names.size(),
                       .brand = index.text(thread.brand),
                       .kind = thread.kind == ThreadKind::Unknown ? identity.kind : thread.kind,
                       .vtid = known(thread.vtid == unknownTid ? identity.vtid : thread.vtid),
                       .vpid = known(identity.vpid),
                       .birth = known(identity.birth),
                       .death = known(identity.death),
                       .status = thread.status,
                       .since = thread.since,
                       .waitsForIo = thread.waitsForIo,
                       .cpuId = thread.cpu,
                       .cpu = numberOf(thread.cpu),
                       .stack = describeStack(index, thread, now),
                       .files = thread.files};
    if (result.parent != ThreadId::None)
        result.parentName = index.text(index.tables.threads[result.parent].nameAt(now));
    for (const auto& [time, name] : record.namesAround(now, mostNames))
        result.names.emplace_back(time, index.text(name));
    if (thread.priority != unknownPriority)
        result.priority = thread.priority;
    if (identity.pidNamespace != 0)
        result.pidNamespace = identity.pidNamespace;
    return result;
}

OpenFiles describeFiles(const Index& index, const State& state, const OpenFilesQuery& query) {
    OpenFiles result{query};
    const auto files = state.fileTables.find(query.table);
    if (files == state.fileTables.end())
        return result;
    files->second.table.visit([&](std::span<const FileTable::Entry> entries) {
        for (std::size_t next = query.skipped - std::min(query.skipped, result.count);
             next < entries.size() && result.listed.size() < query.most; ++next) {
            const FileTable::Entry& entry = entries[next];
            result.listed.push_back({entry.descriptor, index.text(entry.path), entry.closeOnExec != 0});
        }
        result.count += entries.size();
    });
    return result;
}

CpuState describeCpu(const Index& index, const State& state, const Cpu& cpu, Timestamp now) {
    CpuState result{.id = cpu.id,
                    .host = index.bindings.hostNames()[raw(hostOf(cpu.id))],
                    .cpu = numberOf(cpu.id).value_or(0),
                    .stack = describeStack(index, state.threads[cpu.current], now),
                    .inGap = cpu.gap.isOpen()};
    if (const Thread* thread = state.runningOn(cpu)) {
        result.thread = thread->id;
        result.tid = thread->tid;
        result.comm = commOf(index, *thread);
    }
    for (const Cpu::SoftIrq& softIrq : cpu.softIrqs)
        if (softIrq.pending != NameId::None)
            result.pendingSoftIrqs.push_back(index.text(softIrq.pending));
    if (cpu.frequencyKHz != 0)
        result.frequencyKHz = cpu.frequencyKHz;
    if (cpu.idleLevel >= 0)
        result.idleLevel = cpu.idleLevel;
    return result;
}

DiskState describeDisk(const Index& index, const State& state, HostId host, std::uint32_t device) {
    constexpr std::array operations{"read", "write", "other"};
    DiskState result{index.bindings.hostNames().at(raw(host)), rowTitle(index, {RowKind::Disk, raw(host), device})};
    const auto& disks = state.hosts[raw(host)].disks;
    if (const auto disk = disks.find(device); disk != disks.end())
        for (const DiskRequest& request : disk->second.inFlight)
            result.requests.push_back(
                {request.issued, operations[raw(request.operation)], request.sector, request.sectors * sectorSize});
    return result;
}

} // namespace weft
