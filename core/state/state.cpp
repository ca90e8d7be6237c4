#include "core/state/state.hpp"

namespace weft {

const Thread* State::find(ThreadId id) const {
    for (const Thread& thread : threads)
        if (thread.alive && thread.isKnown() && thread.id == id)
            return &thread;
    return nullptr;
}

const Cpu* State::find(CpuId id) const {
    const auto number = numberOf(id);
    if (!number || raw(hostOf(id)) >= hosts.size())
        return nullptr;
    const std::vector<Cpu>& cpus = hosts[raw(hostOf(id))].cpus;
    return *number < cpus.size() && cpus[*number].id == id ? &cpus[*number] : nullptr;
}

const Thread* State::runningOn(const Cpu& cpu) const {
    const Thread& thread = threads[cpu.current];
    return thread.isKnown() && thread.isRunning() ? &thread : nullptr;
}

const FileTable* State::filesOf(const Thread& thread) const {
    const auto found = fileTables.find(thread.files);
    return found == fileTables.end() ? nullptr : &found->second.table;
}

void State::index(const Thread& thread) {
    if (!thread.isKnown() || thread.kind == ThreadKind::Idle)
        return;
    Host& host = hosts.at(raw(thread.host));
    if (!thread.onlyLocalIds)
        host.slotByTid[thread.tid] = thread.slot;
    if (!thread.contained)
        return;
    // Of two threads that claim one local TID the younger is meant, in whatever order they are indexed.
    const auto [entry, isNew] = host.slotByLocalTid.try_emplace({thread.pidNamespace, thread.vtid}, thread.slot);
    if (!isNew && threads[entry->second].id < thread.id)
        entry->second = thread.slot;
}

void State::unindex(const Thread& thread) {
    const auto erase = [&](auto& slots, const auto& key) {
        if (const auto found = slots.find(key); found != slots.end() && found->second == thread.slot)
            slots.erase(found);
    };
    Host& host = hosts[raw(thread.host)];
    erase(host.slotByTid, thread.tid);
    erase(host.slotByLocalTid, std::pair(thread.pidNamespace, thread.vtid));
}

void State::reindex() {
    for (const Thread& thread : threads)
        if (thread.alive)
            index(thread);
}

} // namespace weft
