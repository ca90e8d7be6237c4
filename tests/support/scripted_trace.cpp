#include "tests/support/scripted_trace.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <utility>

namespace weft::test {

namespace {

constexpr std::string_view preamble = R"(/* CTF 1.8 */
typealias integer {{ size = 64; align = 8; signed = false; }} := u64;
typealias integer {{ size = 64; align = 8; signed = true; }} := i64;
trace {{ major = 1; minor = 8; byte_order = le; }};
env {{ {} }};
clock {{ name = monotonic; uuid = "00000000-0000-0000-0000-00000000000{}"; freq = 1000000000; }};
typealias integer {{ size = 64; align = 8; signed = false; map = clock.monotonic.value; }} := moment;
stream {{
    packet.context := struct {{ moment timestamp_begin; moment timestamp_end; u64 content_size; u64 packet_size;
                               u64 events_discarded; u64 cpu_id; }};
    event.header := struct {{ u64 id; moment timestamp; }};
}};
)";

void put(std::string& out, std::uint64_t value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string nameOf(int tid) {
    return "t" + std::to_string(tid);
}

} // namespace

ScriptedTrace::ScriptedTrace(Environment environment) : environment_(std::move(environment)) {
    environment_.insert({{"hostname", "script"},
                         {"tracer_name", "lttng-modules"},
                         {"kernel_release", "6.1.0"},
                         {"tracer_major", "2"},
                         {"tracer_minor", "13"},
                         {"tracer_patchlevel", "9"}});
}

ScriptedTrace& ScriptedTrace::at(std::int64_t time, int cpu) {
    time_ = time;
    cpu_ = cpu;
    return *this;
}

std::uint32_t ScriptedTrace::typeOf(const std::string& name, const Fields& fields) {
    const auto [type, isNew] = types_.try_emplace(name, types_.size());
    if (isNew) {
        std::string context;
        std::string payload;
        for (const auto& [field, value] : fields) {
            constexpr std::array forms{"i64 _{0}; ", "string _{0}; ", "u64 _{0}_length; i64 _{0}[_{0}_length]; "};
            if (field.starts_with('#')) {
                payload += fmt::format("enum : i64 {{ FIRST = 1 }} _{}; ", field.substr(1));
                continue;
            }
            const bool isContext = field.starts_with('$');
            (isContext ? context : payload) += fmt::format(fmt::runtime(forms[value.index()]), field.substr(isContext));
        }
        declarations_ +=
            fmt::format("event {{ name = \"{}\"; id = {}; context := struct {{ {}}}; fields := struct {{ {}}}; }};\n",
                        name, type->second, context, payload);
    }
    return type->second;
}

ScriptedTrace& ScriptedTrace::declare(const std::string& name, const Fields& fields) {
    typeOf(name, fields);
    return *this;
}

ScriptedTrace& ScriptedTrace::event(const std::string& name, const Fields& fields) {
    std::string& out = streams_[cpu_].events;
    put(out, typeOf(name, fields));
    put(out, time_);
    for (const bool context : {true, false}) {
        for (const auto& [field, value] : fields) {
            if (field.starts_with('$') != context)
                continue;
            if (const auto* number = std::get_if<std::int64_t>(&value)) {
                put(out, *number);
            } else if (const auto* text = std::get_if<std::string>(&value)) {
                out += *text + '\0';
            } else {
                const auto& list = std::get<std::vector<std::int64_t>>(value);
                put(out, list.size());
                for (const std::int64_t element : list)
                    put(out, element);
            }
        }
    }
    return *this;
}

void ScriptedTrace::endPacket(Stream& stream, int cpu, std::int64_t time) {
    const std::uint64_t bits = 8 * (6 * sizeof(std::uint64_t) + stream.events.size());
    for (const std::uint64_t value :
         {std::uint64_t(stream.packetBegin), std::uint64_t(time), bits, bits, stream.lost, std::uint64_t(cpu)})
        put(stream.packets, value);
    stream.packets += std::exchange(stream.events, {});
    stream.packetBegin = time;
}

ScriptedTrace& ScriptedTrace::loseUntil(std::int64_t time, std::uint64_t count) {
    Stream& stream = streams_[cpu_];
    // A loss is the difference between two packets' counts.
    if (stream.packets.empty()) {
        Stream empty{.packetBegin = stream.packetBegin};
        endPacket(empty, cpu_, stream.packetBegin);
        stream.packets = empty.packets;
    }
    stream.lost += count;
    endPacket(stream, cpu_, time);
    return at(time, cpu_);
}

ScriptedTrace& ScriptedTrace::beginStream() {
    streams_[cpu_].packetBegin = time_;
    return *this;
}

ScriptedTrace& ScriptedTrace::endStream() {
    streams_[cpu_].end = time_;
    return *this;
}

ScriptedTrace& ScriptedTrace::boot(int number) {
    boot_ = number;
    return *this;
}

ScriptedTrace& ScriptedTrace::switchTo(int from, int to, std::int64_t state) {
    return event("sched_switch", {{"prev_comm", nameOf(from)},
                                  {"prev_tid", from},
                                  {"prev_prio", 20},
                                  {"prev_state", state},
                                  {"next_comm", nameOf(to)},
                                  {"next_tid", to},
                                  {"next_prio", 20}});
}

ScriptedTrace& ScriptedTrace::wake(const std::string& name, int tid, int targetCpu) {
    return event(name, {{"comm", nameOf(tid)}, {"tid", tid}, {"prio", 20}, {"target_cpu", targetCpu}});
}

ScriptedTrace& ScriptedTrace::fork(int parent, int child, int childPid) {
    return event("sched_process_fork", {{"parent_comm", nameOf(parent)},
                                        {"parent_tid", parent},
                                        {"parent_pid", parent},
                                        {"child_comm", nameOf(parent)},
                                        {"child_tid", child},
                                        {"child_pid", childPid ? childPid : child}});
}

ScriptedTrace& ScriptedTrace::exit(int tid) {
    return event("sched_process_exit", {{"comm", nameOf(tid)}, {"tid", tid}});
}

ScriptedTrace& ScriptedTrace::free(int tid) {
    return event("sched_process_free", {{"comm", nameOf(tid)}, {"tid", tid}});
}

ScriptedTrace& ScriptedTrace::enter(const std::string& call, const Fields& arguments) {
    return event("syscall_entry_" + call, arguments);
}

ScriptedTrace& ScriptedTrace::leave(const std::string& call, std::int64_t result, Fields outputs) {
    outputs.emplace_back("ret", result);
    return event("syscall_exit_" + call, outputs);
}

ScriptedTrace& ScriptedTrace::call(const std::string& name, const Fields& arguments, std::int64_t result,
                                   const Fields& outputs) {
    return enter(name, arguments).leave(name, result, outputs);
}

ScriptedTrace& ScriptedTrace::enableAllCalls() {
    for (int number = 0; number < 150; ++number)
        declare(fmt::format("syscall_entry_call{}", number));
    return declare("syscall_exit_call0", {{"ret", 0}});
}

std::filesystem::path ScriptedTrace::write() {
    std::string environment;
    for (const auto& [key, value] : environment_) {
        const bool isNumber = !value.empty() && value.find_first_not_of("0123456789") == std::string::npos;
        environment += fmt::format(fmt::runtime(isNumber ? "{} = {}; " : "{} = \"{}\"; "), key, value);
    }
    std::ofstream(folder_.path() / "metadata")
        << fmt::format(fmt::runtime(preamble), environment, boot_) << declarations_;
    for (auto [cpu, stream] : streams_) {
        endPacket(stream, cpu, stream.end);
        std::ofstream(folder_.path() / fmt::format("chan_{}", cpu)) << stream.packets;
    }
    return folder_.path();
}

} // namespace weft::test
