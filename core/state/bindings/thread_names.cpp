#include "core/state/bindings/thread_names.hpp"

#include <algorithm>
#include <array>

namespace weft {

bool isKernelThreadName(std::string_view name) {
    using namespace std::string_view_literals;
    constexpr std::array whole{"kthreadd"sv, "khugepaged"sv, "khungtaskd"sv,     "kauditd"sv,     "kdevtmpfs"sv,
                               "ksmd"sv,     "oom_reaper"sv, "rcu_sched"sv,      "rcu_preempt"sv, "rcu_bh"sv,
                               "hwlatd"sv,   "pr/legacy"sv,  "kprobe-optimize"sv};
    constexpr std::array beginnings{
        "kworker/"sv,     "ksoftirqd/"sv, "migration/"sv,   "cpuhp/"sv, "watchdog/"sv, "irq/"sv,    "irq_work/"sv,
        "idle_inject/"sv, "ktimers/"sv,   "ktimersoftd/"sv, "rcuc/"sv,  "rcub/"sv,     "rcuog/"sv,  "rcuop/"sv,
        "rcuos/"sv,       "rcu_tasks"sv,  "rcu_exp_"sv,     "kswapd"sv, "kcompactd"sv, "jbd2/"sv,   "xfsaild/"sv,
        "scsi_eh_"sv,     "napi/"sv,      "sugov:"sv,       "mmcqd/"sv, "timerlat/"sv, "osnoise/"sv};
    return std::ranges::find(whole, name) != whole.end() ||
           std::ranges::any_of(beginnings, [&](std::string_view beginning) { return name.starts_with(beginning); });
}

} // namespace weft
