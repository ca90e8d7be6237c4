#include "core/state/bindings/event_rules.hpp"

#include "core/state/bindings/call_rules.hpp"

#include <absl/strings/str_split.h>

namespace weft {

namespace {

using enum Role;

/// `names` are alternatives with spaces between, in order of preference. A field serves one role, the first that asks.
struct FieldRule {
    Role role;
    std::string_view names;
    bool required = false;
};

struct EventRule {
    /// Alternatives. Those of perf and ftrace stand without their `system:`.
    std::string_view names;
    Meaning meaning = Meaning::None;
    std::optional<Topic> topic;
    std::vector<FieldRule> fields;
    Tally tally = Tally::None;
    Numbering numbering = Numbering::None;
    Mode mode = Mode::Unknown;
};

constexpr bool required = true;

std::vector<EventRule> schedulerRules() {
    const std::vector<FieldRule> thread{{SubjectTid, "tid pid", required}, {Name, "comm"}};
    const std::vector<FieldRule> woken{{SubjectTid, "tid pid", required},
                                       {Name, "comm"},
                                       {Priority, "prio"},
                                       {Cpu, "target_cpu"},
                                       {Result, "success"}};
    return {
        {"sched_switch kernel.sched_schedule",
         Meaning::Switch,
         Topic::Switches,
         {{SubjectTid, "prev_tid prev_pid", required},
          {OtherTid, "next_tid next_pid", required},
          {Code, "prev_state"},
          {Name, "prev_comm"},
          {OtherName, "next_comm"},
          {Priority, "prev_prio"},
          {OtherPriority, "next_prio"}}},
        {"sched_waking sched_ttwu", Meaning::WakeSent, Topic::Wakeups, woken},
        {"sched_wakeup", Meaning::WakeArrived, Topic::Wakeups, woken},
        {"sched_wakeup_new kernel.sched_wakeup_new_task", Meaning::WakeNew, {}, woken},
        {"kernel.sched_try_wakeup", Meaning::WakeComplete, Topic::Wakeups, woken},
        {"sched_migrate_task",
         Meaning::Migrate,
         {},
         {{SubjectTid, "tid pid", required}, {Name, "comm"}, {OtherCpu, "orig_cpu"}, {Cpu, "dest_cpu"}}},
        {"sched_stat_runtime", Meaning::Mention, {}, thread},
        {"sched_pi_setprio",
         Meaning::Mention,
         {},
         {{SubjectTid, "tid pid", required}, {Name, "comm"}, {Priority, "newprio"}}},
        {"task_rename",
         Meaning::Rename,
         {},
         {{SubjectTid, "pid"}, {Name, "newcomm", required}, {OtherName, "oldcomm"}}},
        {"perf_comm", Meaning::Rename, {}, {{SubjectTid, "tid", required}, {Pid, "pid"}, {Name, "comm", required}}},
        {"task_newtask", Meaning::NewTask, {}, {{Flags, "clone_flags", required}}},
        {"sched_process_fork kernel.process_fork",
         Meaning::Fork,
         Topic::Lifecycle,
         {{SubjectTid, "parent_tid parent_pid", required},
          {OtherTid, "child_tid child_pid", required},
          {Pid, "parent_pid"},
          {OtherPid, "child_pid child_tgid"},
          {Name, "parent_comm"},
          {OtherName, "child_comm"},
          {Vtids, "vtids"},
          {Namespace, "child_ns_inum"}}},
        {"kernel.kthread_create", Meaning::KernelThread, {}, thread},
        {"sched_process_exec fs.exec",
         Meaning::Exec,
         Topic::Lifecycle,
         {{Path, "filename", required}, {SubjectTid, "tid pid"}, {OtherTid, "old_tid old_pid"}}},
        {"sched_process_exit kernel.process_exit", Meaning::Exit, Topic::Lifecycle, thread},
        {"sched_process_free kernel.process_free", Meaning::Free, Topic::Lifecycle, thread},
        {"userspace.thread_brand", Meaning::Brand, {}, {{Name, "name", required}}},
        {"fs.buffer_wait_start mm.wait_on_page_start", Meaning::IoWaitBegins},
        {"fs.buffer_wait_end mm.wait_on_page_end", Meaning::IoWaitEnds},
    };
}

std::vector<EventRule> dumpRules() {
    const auto table = [](std::string_view names, Numbering numbering, std::string_view number, std::string_view name) {
        return EventRule{names, Meaning::DumpName, {}, {{Number, number, required}, {Name, name, required}},
                         {},    numbering};
    };
    return {
        {"lttng_statedump_start", Meaning::DumpBegins},
        {"lttng_statedump_end global_state.statedump_end", Meaning::DumpEnds},
        {"lttng_statedump_process_state task_state.process_state",
         Meaning::DumpThread,
         Topic::StateDump,
         {{SubjectTid, "tid pid", required},
          {Pid, "pid tgid"},
          {Ppid, "ppid parent_pid"},
          {Name, "name"},
          {Kind, "type"},
          {Code, "status"},
          {Vtid, "vtid"},
          {Vpid, "vpid"},
          {Namespace, "ns_inum"},
          {Level, "ns_level"},
          {Table, "file_table_address"}}},
        {"lttng_statedump_process_pid_ns",
         Meaning::DumpLocalIds,
         {},
         {{SubjectTid, "tid", required},
          {Vtid, "vtid", required},
          {Vpid, "vpid"},
          {Namespace, "ns_inum"},
          {Level, "ns_level"}}},
        {"lttng_statedump_file_descriptor fd_state.file_descriptor",
         Meaning::DumpFile,
         {},
         {{Descriptor, "fd", required},
          {Path, "filename", required},
          {Pid, "pid"},
          {Table, "file_table_address"},
          {Flags, "flags"}}},
        table("lttng_statedump_block_device", Numbering::Disk, "dev", "diskname"),
        table("lttng_statedump_interrupt irq_state.interrupt", Numbering::Irq, "irq irq_id", "action"),
        table("syscall_state.sys_call_table", Numbering::Syscall, "id", "symbol"),
        table("softirq_state.softirq_vec", Numbering::SoftIrq, "id", "symbol"),
        table("irq_state.idt_table", Numbering::Trap, "irq", "symbol"),
        table("kprobe_state.kprobe_table", Numbering::Kprobe, "ip", "symbol"),
        {"kernel.kprobe", Meaning::None, {}, {{Number, "ip"}}, {}, Numbering::Kprobe},
    };
}

std::vector<EventRule> handlerRules() {
    const std::vector<FieldRule> vector{{Number, "vec softirq_id", required}};
    const std::vector<FieldRule> trap{{Number, "trap_id", required}};
    constexpr Meaning entry = Meaning::HandlerEntry;
    constexpr Meaning exit = Meaning::HandlerExit;
    return {
        {"irq_handler_entry kernel.irq_entry",
         entry,
         Topic::Irqs,
         {{Number, "irq irq_id", required}, {Name, "name"}},
         {},
         Numbering::Irq,
         Mode::Irq},
        {"ipi_entry", entry, Topic::Irqs, {{Name, "reason", required}}, {}, {}, Mode::Irq},
        {"irq_handler_exit kernel.irq_exit ipi_exit", exit, Topic::Irqs, {}, {}, {}, Mode::Irq},
        {"softirq_entry irq_softirq_entry kernel.softirq_entry",
         entry,
         Topic::SoftIrqs,
         vector,
         {},
         Numbering::SoftIrq,
         Mode::SoftIrq},
        {"softirq_exit irq_softirq_exit kernel.softirq_exit",
         exit,
         Topic::SoftIrqs,
         vector,
         {},
         Numbering::SoftIrq,
         Mode::SoftIrq},
        {"softirq_raise irq_softirq_raise kernel.softirq_raise",
         Meaning::SoftIrqRaise,
         {},
         vector,
         {},
         Numbering::SoftIrq},
        {"kernel.trap_entry", entry, Topic::Faults, trap, {}, Numbering::Trap, Mode::Trap},
        {"kernel.page_fault_entry kernel.page_fault_nosem_entry", entry, Topic::Faults, trap, Tally::PageFault,
         Numbering::Trap, Mode::Trap},
        {"kernel.trap_exit kernel.page_fault_exit kernel.page_fault_nosem_exit",
         exit,
         Topic::Faults,
         {},
         {},
         {},
         Mode::Trap},
        {"hrtimer_start timer_hrtimer_start",
         Meaning::TimerStart,
         {},
         {{Address, "hrtimer", required}, {Time, "expires", required}}},
        {"hrtimer_cancel timer_hrtimer_cancel", Meaning::TimerCancel, {}, {{Address, "hrtimer", required}}},
        {"hrtimer_expire_entry timer_hrtimer_expire_entry",
         Meaning::TimerEntry,
         Topic::Timers,
         {{Address, "hrtimer"}, {Time, "now"}},
         Tally::TimerExpiry},
        {"timer_expire_entry", Meaning::TimerEntry, Topic::Timers, {}, Tally::TimerExpiry},
        {"timer_expire_exit hrtimer_expire_exit timer_hrtimer_expire_exit", Meaning::TimerExit},
    };
}

std::vector<EventRule> resourceRules() {
    const std::vector<FieldRule> request{
        {Address, "sector hard_sector", required}, {Device, "dev"}, {Size, "nr_sector"}, {Flags, "rwbs"}, {Kind, "rw"}};
    const std::vector<FieldRule> power{{Code, "state", required}, {Cpu, "cpu_id", required}};
    const std::vector<FieldRule> file{{Descriptor, "fd", required}, {Path, "filename"}};
    const auto counted = [](std::string_view names, Topic topic, Tally tally) {
        return EventRule{names, Meaning::None, topic, {}, tally};
    };
    return {
        {"block_rq_insert block.rq_insert_fs", Meaning::DiskInsert, {}, request},
        {"block_rq_issue block.rq_issue_fs", Meaning::DiskIssue, Topic::Disks, request},
        {"block_rq_requeue block.rq_requeue_fs", Meaning::DiskRequeue, {}, request},
        {"block_rq_complete block.rq_complete_fs", Meaning::DiskComplete, Topic::Disks, request},
        {"power_cpu_frequency cpu_frequency", Meaning::Frequency, Topic::Power, power},
        {"power_cpu_idle cpu_idle", Meaning::IdleLevel, Topic::Power, power},
        {"fs.open", Meaning::FileOpened, {}, file},
        {"fs.close", Meaning::FileClosed, {}, file},
        {"fs.read fs.pread64 fs.readv", Meaning::FileRead, {}, file},
        {"fs.write fs.pwrite64 fs.writev", Meaning::FileWrite, {}, file},
        counted("x86_exceptions_page_fault_user x86_exceptions_page_fault_kernel page_fault_user page_fault_kernel",
                Topic::Faults, Tally::PageFault),
        counted("kmem_mm_page_alloc mm_page_alloc mm.page_alloc", Topic::Pages, Tally::PageAllocation),
        counted("kmem_mm_page_free mm_page_free mm.page_free", Topic::Pages, Tally::PageFree),
        {"net_if_receive_skb netif_receive_skb net.dev_receive",
         Meaning::PacketArrives,
         Topic::Network,
         {},
         Tally::PacketIn},
        counted("net_dev_queue net.dev_xmit", Topic::Network, Tally::PacketOut),
    };
}

std::vector<EventRule> userRules() {
    return {
        {"lttng_ust_cyg_profile:func_entry lttng_ust_cyg_profile_fast:func_entry",
         Meaning::FunctionEntry,
         Topic::UserCalls,
         {{Address, "addr", required}}},
        {"lttng_ust_cyg_profile:func_exit lttng_ust_cyg_profile_fast:func_exit",
         Meaning::FunctionExit,
         Topic::UserCalls,
         {{Address, "addr"}}},
        {"lttng_ust_statedump:bin_info lttng_ust_statedump:soinfo lttng_ust_dl:dlopen lttng_ust_dl:dlmopen "
         "lttng_ust_lib:load",
         Meaning::MapBinary,
         {},
         {{Address, "baddr", required}, {Size, "memsz", required}, {Path, "path sopath", required}, {Kind, "is_pic"}}},
        {"lttng_ust_statedump:build_id lttng_ust_dl:build_id lttng_ust_lib:build_id",
         Meaning::BuildId,
         {},
         {{Address, "baddr", required}, {BuildId, "build_id", required}}},
        {"lttng_ust_tracef:event lttng_logger", Meaning::LogLine, {}, {{Name, "msg", required}}},
    };
}

template <class Visit>
void forEachWord(std::string_view words, Visit visit) {
    for (const absl::string_view word :
         absl::StrSplit(absl::string_view(words.data(), words.size()), ' ', absl::SkipEmpty()))
        visit(std::string_view(word.data(), word.size()));
}

const EventRule* findRule(std::string_view name) {
    static const auto rules = [] {
        absl::flat_hash_map<std::string_view, EventRule> byName;
        for (const auto& group : {schedulerRules(), dumpRules(), handlerRules(), resourceRules(), userRules()})
            for (const EventRule& rule : group)
                forEachWord(rule.names, [&](std::string_view word) { byName[word] = rule; });
        return byName;
    }();
    const auto found = rules.find(name.starts_with("lttng_ust_tracelog:") ? "lttng_ust_tracef:event" : name);
    return found == rules.end() ? nullptr : &found->second;
}

bool fits(Role role, const FieldType& field) {
    switch (role) {
    case OwnName:
    case Name:
    case OtherName:
    case Path: return field.kind == FieldKind::Text;
    case Vtids:
    case BuildId:
    case Arguments:
    case Pair:
    case Ipv4:
    case Ipv6: return field.kind == FieldKind::Json;
    default: return field.isInteger();
    }
}

/// Tells whether the required fields are there.
bool bindFields(Binding& binding, const EventType& type, FieldScope scope, const std::vector<FieldRule>& rules) {
    bool complete = true;
    for (const FieldRule& rule : rules) {
        forEachWord(rule.names, [&](std::string_view name) {
            for (std::int16_t index = 0; index < std::min<std::int64_t>(std::ssize(type.fields), 0x7FFF); ++index) {
                const FieldType& field = type.fields[index];
                if (binding.has(rule.role) || field.name != name || field.scope != scope ||
                    std::ranges::find(binding.fields, index) != binding.fields.end())
                    continue;
                const bool textFlags = name == "rwbs" && field.kind == FieldKind::Text;
                binding.flagsAreText |= textFlags;
                if (textFlags || fits(rule.role, field))
                    binding.fields[raw(rule.role)] = index;
            }
        });
        complete &= binding.has(rule.role) || !rule.required;
    }
    return complete;
}

bool removePrefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool removeSuffix(std::string_view& text, std::string_view suffix) {
    if (!text.ends_with(suffix))
        return false;
    text.remove_suffix(suffix.size());
    return true;
}

void bindSyscall(Binding& binding, const EventType& type, std::string_view name, Tracer tracer, NameTable& names) {
    const bool compat = removePrefix(name, "compat_");
    bool entry = false;
    if (tracer == Tracer::Ltt) {
        entry = name == "kernel.syscall_entry";
        if (!entry && name != "kernel.syscall_exit")
            return;
        name = {};
    } else if (tracer == Tracer::LttngModules) {
        // Before 2.6, "sys_exit" is the entry of exit().
        entry = removePrefix(name, "syscall_entry_") || removePrefix(name, "sys_");
        if (!entry && !removePrefix(name, "syscall_exit_") && !removePrefix(name, "exit_syscall"))
            return;
    } else {
        entry = removePrefix(name, "sys_enter");
        if (!entry && !removePrefix(name, "sys_exit"))
            return;
        removePrefix(name, "_");
    }
    binding.meaning = entry ? Meaning::CallEntry : Meaning::CallExit;
    binding.topics.add(Topic::Syscalls);
    if (name.empty() || name == "unknown") {
        binding.numbering = compat ? Numbering::CompatSyscall : Numbering::Syscall;
        bindFields(binding, type, FieldScope::Payload, {{Number, "id syscall_id"}, {Arguments, "args"}});
    } else {
        binding.name = names.intern(name);
        binding.call = findCallRule(name);
    }
    const std::vector<FieldRule> peer{{Family, "family"}, {Port, "dport sport"}, {Ipv4, "v4addr"}, {Ipv6, "v6addr"}};
    if (!entry) {
        bindFields(binding, type, FieldScope::Payload, {{Result, "ret"}, {Pair, "fildes socket"}});
        bindFields(binding, type, FieldScope::Payload, peer);
    } else if (const CallRule* call = binding.call) {
        bindFields(binding, type, FieldScope::Payload,
                   {{Descriptor, call->descriptor.names},
                    {OtherDescriptor, call->other.names},
                    {Flags, call->flags.names},
                    {Command, call->command.names},
                    {Path, "filename pathname"}});
        bindFields(binding, type, FieldScope::Payload, peer);
    }
}

/// x86 interrupts that have a vector and no IRQ number.
void bindVector(Binding& binding, std::string_view name, NameTable& names) {
    if (!removePrefix(name, "x86_irq_vectors_") && !removePrefix(name, "irq_vectors:"))
        return;
    const bool entry = removeSuffix(name, "_entry");
    if (!entry && !removeSuffix(name, "_exit"))
        return;
    binding.meaning = entry ? Meaning::HandlerEntry : Meaning::HandlerExit;
    binding.mode = Mode::Irq;
    binding.topics.add(Topic::Irqs);
    binding.name = names.intern(name);
    if (name == "local_timer") {
        binding.reason = WakeReason::Timer;
        binding.tally = entry ? Tally::TimerTick : Tally::None;
    } else if (name == "reschedule" || name.starts_with("call_function")) {
        binding.reason = WakeReason::Unknown;
    }
}

} // namespace

Binding bindEventType(const EventType& type, const TracerProfile& profile, NameTable& names) {
    Binding binding;
    bindFields(binding, type, FieldScope::Context,
               {{OwnTid, profile.isKernel ? "tid" : ""},
                {OwnPid, profile.isKernel ? "pid" : ""},
                {OwnName, "procname"},
                {OwnVtid, "vtid"},
                {OwnVpid, "vpid"},
                {OwnNamespace, "pid_ns"}});

    std::string_view name = type.name;
    if (profile.tracer == Tracer::Perf || profile.tracer == Tracer::Ftrace) {
        bindFields(
            binding, type, FieldScope::Payload,
            {{OwnTid, "common_pid perf_tid"}, {OwnPid, "perf_pid"}, {OwnCpu, "perf_cpu"}, {OwnFlags, "common_flags"}});
        binding.placeless = name.starts_with("perf_") && !binding.has(OwnTid);
    }
    name = profile.bareName(name);

    const EventRule* rule = findRule(name);
    if (rule && (profile.isKernel || name.starts_with("lttng_ust"))) {
        if (!bindFields(binding, type, FieldScope::Payload, rule->fields))
            return binding;
        binding.meaning = rule->meaning;
        binding.tally = rule->tally;
        binding.numbering = rule->numbering;
        binding.mode = rule->mode;
        binding.namesOwnThread =
            binding.has(SubjectTid) && (rule->meaning == Meaning::Switch || rule->meaning == Meaning::Fork ||
                                        rule->meaning == Meaning::Exec || rule->meaning == Meaning::Exit);
        if (name == "ipi_entry")
            binding.reason = WakeReason::Unknown;
        if (rule->meaning == Meaning::Switch && binding.has(Code) && !type.fields[binding.field(Code)].bitNames.empty())
            binding.stateBits.emplace(type.fields[binding.field(Code)].bitNames);
        const bool isWake = rule->meaning >= Meaning::WakeSent && rule->meaning <= Meaning::WakeComplete;
        binding.priorityOffset = isWake ? profile.wakePriorityOffset : profile.priorityOffset;
        if (rule->topic)
            binding.topics.add(*rule->topic);
    } else if (profile.isKernel) {
        bindSyscall(binding, type, name, profile.tracer, names);
        bindVector(binding, type.name, names);
    }
    return binding;
}

} // namespace weft
