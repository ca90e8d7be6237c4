#include "core/state/bindings/kernel_names.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace weft {

namespace {

using namespace std::string_view_literals;

bool startsWithAny(std::string_view name, std::span<const std::string_view> beginnings) {
    return std::ranges::any_of(beginnings, [&](std::string_view beginning) { return name.starts_with(beginning); });
}

} // namespace

bool isKernelThreadName(std::string_view name) {
    constexpr std::array whole{"kthreadd"sv, "khugepaged"sv, "khungtaskd"sv,     "kauditd"sv,     "kdevtmpfs"sv,
                               "ksmd"sv,     "oom_reaper"sv, "rcu_sched"sv,      "rcu_preempt"sv, "rcu_bh"sv,
                               "hwlatd"sv,   "pr/legacy"sv,  "kprobe-optimize"sv};
    constexpr std::array beginnings{
        "kworker/"sv,     "ksoftirqd/"sv, "migration/"sv,   "cpuhp/"sv, "watchdog/"sv, "irq/"sv,      "irq_work/"sv,
        "idle_inject/"sv, "ktimers/"sv,   "ktimersoftd/"sv, "rcuc/"sv,  "rcub/"sv,     "rcuog/"sv,    "rcuop/"sv,
        "rcuos/"sv,       "rcu_tasks"sv,  "rcu_exp_"sv,     "kswapd"sv, "kdamond."sv,  "kcompactd"sv, "jbd2/"sv,
        "xfsaild/"sv,     "scsi_eh_"sv,   "napi/"sv,        "sugov:"sv, "mmcqd/"sv,    "timerlat/"sv, "osnoise/"sv};
    return std::ranges::find(whole, name) != whole.end() || startsWithAny(name, beginnings);
}

Duty dutyOf(std::string_view thread) {
    return startsWithAny(thread, std::array{"irq/"sv, "napi/"sv}) ? Duty::Irq
           : thread.starts_with("ksoftirqd/")                     ? Duty::SoftIrqs
           : thread.starts_with("ktimer")                         ? Duty::Timers
                                                                  : Duty::None;
}

WakeReason reasonOfIrq(std::string_view handler) {
    // Wireless drivers name their handlers after themselves, and others after the interface.
    constexpr std::array networks{"iwlwifi"sv, "ath9k"sv, "ath10k"sv, "ath11k"sv,  "ath12k"sv, "brcmf"sv,
                                  "mt76"sv,    "mt79"sv,  "rtw8"sv,   "rtl_pci"sv, "wlan"sv,   "wlp"sv,
                                  "eth"sv,     "eno"sv,   "enp"sv,    "ens"sv};
    if (handler == "timer" || handler == "twd" || handler.ends_with("_timer") || handler.starts_with("hpet"))
        return WakeReason::Timer;
    if (startsWithAny(handler, networks))
        return WakeReason::Network;
    return handler == "IPI" ? WakeReason::Unknown : WakeReason::Interrupt;
}

} // namespace weft
