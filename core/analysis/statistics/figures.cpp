#include "core/analysis/statistics/figures.hpp"

namespace weft {

ColumnTitle columnOf(Figure figure) {
    using enum Figure;
    constexpr Unit time = Unit::Length;
    constexpr Unit count = Unit::Count;
    constexpr bool detail = true;
    switch (figure) {
    case Threads: return {"threads", "Threads", count};
    case Life: return {"life_ns", "Life", time, detail};
    case OnCpu: return {"cpu_ns", "Running", time};
    case User: return {"user_ns", "User", time};
    case Kernel: return {"kernel_ns", "Kernel", time};
    case Irq: return {"irq_ns", "In IRQs", time, detail};
    case SoftIrq: return {"softirq_ns", "In softirqs", time, detail};
    case UnknownMode: return {"unknown_mode_ns", "Unknown mode", time, detail};
    case OffCpu: return {"off_cpu_ns", "Off CPU", time, detail};
    case WaitForCpu: return {"wait_cpu_ns", "Wait for CPU", time};
    case Sleeping: return {"sleeping_ns", "Sleeping", time, detail};
    case Blocked: return {"blocked_ns", "Blocked", time};
    case Stopped: return {"stopped_ns", "Stopped", time, detail};
    case Unknown: return {"unknown_ns", "Unknown", time, detail};
    case Idle: return {"idle_ns", "Idle", time};
    case LongestTimeslice: return {"max_timeslice_ns", "Longest slice", time, detail};
    case Timeslices: return {"timeslices", "Timeslices", count};
    case VoluntarySwitches: return {"voluntary_switches", "Voluntary switches", count, detail};
    case Preemptions: return {"preemptions", "Preemptions", count};
    case Switches: return {"switches", "Switches", count};
    case Migrations: return {"migrations", "Migrations", count, detail};
    case Syscalls: return {"syscalls", "System calls", count, detail};
    case Irqs: return {"irqs", "IRQs", count};
    case SoftIrqs: return {"softirqs", "Softirqs", count};
    case BytesRead: return {"read_bytes", "Read", Unit::Bytes, detail};
    case BytesWritten: return {"written_bytes", "Written", Unit::Bytes, detail};
    case Events: return {"events", "Events", count};
    case LostEvents: return {"lost_events", "Lost events", count, detail};
    case PageFaults: return {"page_faults", "Page faults", count, detail};
    case TimerTicks: return {"timer_ticks", "Timer ticks", count, detail};
    case TimerExpiries: return {"timer_expiries", "Timer expiries", count, detail};
    case PageAllocations: return {"page_allocations", "Page allocations", count, detail};
    case PageFrees: return {"page_frees", "Page frees", count, detail};
    case PacketsIn: return {"packets_in", "Packets in", count, detail};
    case PacketsOut: break;
    }
    return {"packets_out", "Packets out", count, detail};
}

bool isKnown(Figure figure, const Recorded& host) {
    using enum Figure;
    const bool switches = host.has(Topic::Switches);
    switch (figure) {
    case Threads:
    case Events:
    case Unknown:
    case Life: return true;
    case LostEvents: return host.losses;
    case User:
    case Kernel: return switches && host.has(Subtopic::AllCalls);
    case Irq: return switches && host.has(Topic::Irqs);
    case SoftIrq: return switches && host.has(Topic::SoftIrqs);
    // Without wake-ups, nothing tells where a sleep ends and the wait for a CPU begins.
    case WaitForCpu:
    case Sleeping:
    case Blocked:
    case Stopped: return switches && host.has(Topic::Wakeups) && host.reach != Reach::OwnEvents;
    case Timeslices:
    case LongestTimeslice:
    case Migrations: return switches && host.reach != Reach::OwnEvents;
    case Idle:
    case Switches: return switches && host.reach == Reach::AllThreads;
    case Syscalls: return host.has(Topic::Syscalls);
    case Irqs: return host.has(Topic::Irqs);
    case SoftIrqs: return host.has(Topic::SoftIrqs);
    case BytesRead: return host.has(Subtopic::Reads);
    case BytesWritten: return host.has(Subtopic::Writes);
    default: break;
    }
    return figure < PageFaults ? switches
                               : host.has(idAt<Tally>(raw(figure) - raw(PageFaults) + raw(Tally::PageFault)));
}

} // namespace weft
