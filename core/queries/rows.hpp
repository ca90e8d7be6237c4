#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/state/row.hpp"
#include "core/state/vocabulary.hpp"

namespace weft {

/// What the whole trace tells of a thread.
struct ThreadRow {
    ThreadId id = ThreadId::None;
    HostId host{};
    /// The last that it had, as for `name`.
    Tid tid = 0;
    std::optional<Tid> pid;
    std::optional<Tid> ppid;
    std::string name;
    /// Each once, in the order in which it last had them.
    std::vector<std::string> earlierNames;
    ThreadKind kind = ThreadKind::Unknown;
    /// Its place in the process tree: under its process's first thread, which is under the parent process's.
    /// Following these always ends at None.
    ThreadId treeParent = ThreadId::None;
    /// Its PID namespace and its TID there, for a thread in a container.
    std::optional<std::uint32_t> pidNamespace;
    std::optional<Tid> vtid;
    /// Empty if it is older than the trace, or outlives it.
    std::optional<Timestamp> birth;
    std::optional<Timestamp> death;
    Duration cpuTime{};
    /// The number of its UserCalls rows.
    std::uint32_t callDepth = 0;
};

struct ResourceRow {
    RowKey key;
    HostId host{};
    /// The CPU that it belongs to; None for a disk.
    CpuId cpu = CpuId::None;
    /// "CPU 3", "virtio1-req.0 (IRQ 27)", "NET_RX", "vdb"
    std::string title;
};

struct RowCatalog {
    /// Names, indexed by HostId.
    std::vector<std::string> hosts;
    /// Indexed by ThreadId, which is the order of appearance. It includes each CPU's idle task.
    std::vector<ThreadRow> threads;
    /// The rows that have something to show: by host, CPU number (disks last), kind and title.
    std::vector<ResourceRow> resources;
};

Ticket requestRowCatalog(Scheduler& scheduler, Receiver<std::shared_ptr<const RowCatalog>> receive);

struct ThreadActivity {
    Duration onCpu{};
    Duration waitingForCpu{};
};

/// What each thread did in `range`, indexed by ThreadId.
Ticket requestThreadActivity(Scheduler& scheduler, TimeRange range, Receiver<std::vector<ThreadActivity>> receive);

} // namespace weft
