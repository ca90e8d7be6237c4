#include "app/cli/command_trace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/base/time_text.hpp"
#include "core/queries/inspection.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

JsonValue toJson(const std::vector<FrameState>& stack) {
    JsonValue frames = JsonValue::array();
    for (const FrameState& frame : stack)
        frames.push_back({{"mode", nameOf(frame.mode)},
                          {"name", jsonOf(frame.name)},
                          {"status", nameOf(frame.status)},
                          {"entered_ns", jsonOf(frame.entered)},
                          {"changed_ns", toNs(frame.changed)},
                          {"cpu_ns", frame.cpuTime.count()}});
    return frames;
}

JsonValue toJson(const ThreadState& thread) {
    JsonValue files = JsonValue::object();
    for (const OpenFile& file : thread.files)
        files[std::to_string(file.descriptor)] = jsonOf(file.path);
    return {{"host", jsonOf(thread.host)},         {"tid", thread.tid},
            {"pid", jsonOf(thread.pid)},           {"ppid", jsonOf(thread.ppid)},
            {"name", jsonOf(thread.name)},         {"kind", nameOf(thread.kind)},
            {"priority", jsonOf(thread.priority)}, {"pid_ns", jsonOf(thread.pidNamespace)},
            {"vtid", jsonOf(thread.vtid)},         {"vpid", jsonOf(thread.vpid)},
            {"birth_ns", jsonOf(thread.birth)},    {"cpu", jsonOf(thread.cpu)},
            {"status", nameOf(thread.status)},     {"since_ns", toNs(thread.since)},
            {"stack", toJson(thread.stack)},       {"files", files}};
}

JsonValue toJson(const SystemSnapshot& snapshot, Timestamp time) {
    JsonValue json{{"time_ns", toNs(time)},
                   {"cpus", JsonValue::array()},
                   {"threads", JsonValue::array()},
                   {"disks", JsonValue::array()}};
    for (const CpuState& cpu : snapshot.cpus)
        json["cpus"].push_back({{"host", jsonOf(cpu.host)},
                                {"cpu", cpu.cpu},
                                {"tid", jsonOf(cpu.tid)},
                                {"comm", jsonOf(cpu.comm)},
                                {"stack", toJson(cpu.stack)},
                                {"pending_softirqs", cpu.pendingSoftIrqs},
                                {"frequency_khz", jsonOf(cpu.frequencyKHz)},
                                {"idle_level", jsonOf(cpu.idleLevel)},
                                {"events_missing", cpu.inGap}});
    for (const ThreadState& thread : snapshot.threads)
        json["threads"].push_back(toJson(thread));
    for (const DiskState& disk : snapshot.disks) {
        JsonValue requests = JsonValue::array();
        for (const DiskRequestState& request : disk.requests)
            requests.push_back({{"issued_ns", toNs(request.issued)},
                                {"operation", request.operation},
                                {"sector", request.sector},
                                {"bytes", request.bytes}});
        json["disks"].push_back({{"host", jsonOf(disk.host)}, {"name", disk.name}, {"requests", requests}});
    }
    return json;
}

/// "user > syscall read > irq local_timer"
Cell stackCell(const std::vector<FrameState>& stack) {
    std::string text;
    for (const FrameState& frame : stack)
        text += fmt::format("{}{}{}{}", text.empty() ? "" : " > ", nameOf(frame.mode), frame.name.empty() ? "" : " ",
                            frame.name);
    return Cell::ofText(text);
}

void printCpus(const SystemSnapshot& snapshot) {
    Table table({{"Host"}, {"CPU"}, {"TID"}, {"Thread"}, {"Modes"}});
    for (const CpuState& cpu : snapshot.cpus)
        table.add({Cell::ofText(cpu.host), Cell::ofId(cpu.cpu), Cell::ofId(cpu.tid), Cell::ofText(cpu.comm),
                   stackCell(cpu.stack)});
    table.print(OutputFormat::Text);
}

void printThreads(const SystemSnapshot& snapshot, OutputFormat format) {
    Table table({{"Host", "host"},
                 {"TID", "tid"},
                 {"PID", "pid"},
                 {"PPID", "ppid"},
                 {"Name", "name"},
                 {"Status", "status"},
                 {"Since", "since_ns"},
                 {"Modes", "stack"}});
    for (const ThreadState& thread : snapshot.threads)
        table.add({Cell::ofText(thread.host), Cell::ofId(thread.tid), Cell::ofId(thread.pid), Cell::ofId(thread.ppid),
                   Cell::ofText(thread.name), Cell::ofText(nameOf(thread.status)), Cell::ofTime(thread.since),
                   stackCell(thread.stack)});
    table.print(format);
}

} // namespace

void runState(const CommandLine& line) {
    CommandTrace trace(line);
    const Timestamp time = trace.time(line.at);
    const auto snapshot = trace.ask<SystemSnapshot>(requestSnapshot, time);
    if (line.format == OutputFormat::Json)
        return printJson(toJson(snapshot, time));
    if (line.format == OutputFormat::Text) {
        print(fmt::format("State at {}\n\n", formatSeconds(time)));
        printCpus(snapshot);
        print("\n");
    }
    printThreads(snapshot, line.format);
}

} // namespace weft
