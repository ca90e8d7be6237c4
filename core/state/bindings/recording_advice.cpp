#include "core/state/bindings/recording_advice.hpp"

#include "core/base/ids.hpp"

#include <array>

namespace weft {

RecordingAdvice recordingAdvice(Topic topic) {
    constexpr std::array<RecordingAdvice, topicCount> advice{{
        {"context switches", "sched_switch", "lttng enable-event --kernel sched_switch"},
        {"wake-ups", "sched_waking, sched_wakeup", "lttng enable-event --kernel 'sched_wak*'"},
        {"forks and exits", "sched_process_*", "lttng enable-event --kernel 'sched_process_*'"},
        {"the threads and files that existed at the start", "lttng_statedump_*",
         "lttng enable-event --kernel 'lttng_statedump_*'"},
        {"system calls", "syscall_entry_*, syscall_exit_*", "lttng enable-event --kernel --syscall --all"},
        {"interrupts", "irq_handler_*, x86_irq_vectors_*",
         "lttng enable-event --kernel 'irq_handler_*,x86_irq_vectors_*'"},
        {"softirqs", "irq_softirq_*", "lttng enable-event --kernel 'irq_softirq_*'"},
        {"page faults", "x86_exceptions_page_fault_*", "lttng enable-event --kernel 'x86_exceptions_page_fault_*'"},
        {"disk requests", "block_rq_*", "lttng enable-event --kernel 'block_rq_*'"},
        {"CPU frequency and idle states", "power_cpu_frequency, power_cpu_idle",
         "lttng enable-event --kernel 'power_cpu_*'"},
        {"timer expiries", "timer_expire_*, timer_hrtimer_expire_*",
         "lttng enable-event --kernel 'timer_expire_*,timer_hrtimer_expire_*'"},
        {"network packets", "net_dev_queue, net_if_receive_skb",
         "lttng enable-event --kernel net_dev_queue,net_if_receive_skb"},
        {"page allocations", "kmem_mm_page_alloc, kmem_mm_page_free",
         "lttng enable-event --kernel kmem_mm_page_alloc,kmem_mm_page_free"},
        {"function calls", "lttng_ust_cyg_profile:*",
         "lttng enable-event --userspace 'lttng_ust_cyg_profile:*,lttng_ust_statedump:*'"},
    }};
    return advice.at(raw(topic));
}

} // namespace weft
