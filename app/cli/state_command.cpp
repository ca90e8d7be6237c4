#include "app/cli/command_trace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/base/time_text.hpp"
#include "core/queries/inspection.hpp"

#include <absl/strings/str_replace.h>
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
    return {{"host", jsonOf(thread.host)},         {"tid", thread.tid},
            {"pid", jsonOf(thread.pid)},           {"ppid", jsonOf(thread.ppid)},
            {"name", jsonOf(thread.name)},         {"kind", nameOf(thread.kind)},
            {"priority", jsonOf(thread.priority)}, {"pid_ns", jsonOf(thread.pidNamespace)},
            {"vtid", jsonOf(thread.vtid)},         {"vpid", jsonOf(thread.vpid)},
            {"birth_ns", jsonOf(thread.birth)},    {"cpu", jsonOf(thread.cpu)},
            {"status", nameOf(thread.status)},     {"since_ns", toNs(thread.since)},
            {"stack", toJson(thread.stack)}};
}

JsonValue toJson(const std::vector<CpuState>& cpus) {
    JsonValue json = JsonValue::array();
    for (const CpuState& cpu : cpus)
        json.push_back({{"host", jsonOf(cpu.host)},
                        {"cpu", cpu.cpu},
                        {"tid", jsonOf(cpu.tid)},
                        {"comm", jsonOf(cpu.comm)},
                        {"stack", toJson(cpu.stack)},
                        {"pending_softirqs", cpu.pendingSoftIrqs},
                        {"frequency_khz", jsonOf(cpu.frequencyKHz)},
                        {"idle_level", jsonOf(cpu.idleLevel)},
                        {"events_missing", cpu.inGap}});
    return json;
}

JsonValue toJson(const std::vector<DiskState>& disks) {
    JsonValue json = JsonValue::array();
    for (const DiskState& disk : disks) {
        JsonValue requests = JsonValue::array();
        for (const DiskRequestState& request : disk.requests)
            requests.push_back({{"issued_ns", toNs(request.issued)},
                                {"operation", request.operation},
                                {"sector", request.sector},
                                {"bytes", request.bytes}});
        json.push_back({{"host", jsonOf(disk.host)}, {"name", disk.name}, {"requests", requests}});
    }
    return json;
}

JsonValue toJson(const OpenFiles& files) {
    // Descriptors are distinct, and adding them by key would search all earlier ones.
    JsonValue::object_t json;
    json.reserve(files.listed.size());
    for (const OpenFile& file : files.listed)
        json.emplace_back(std::to_string(file.descriptor), jsonOf(file.path));
    return json;
}

/// As printJson() lays out a value that lies `depth` levels down.
std::string nestedText(const JsonValue& json, std::size_t depth) {
    return absl::StrReplaceAll(json.dump(2, ' ', false, JsonValue::error_handler_t::replace),
                               {{"\n", '\n' + std::string(2 * depth, ' ')}});
}

/// A thread at a time, since each lists all its files, however many others have them too.
void printSnapshot(CommandTrace& trace, const SystemSnapshot& snapshot, Timestamp time) {
    print(fmt::format("{{\n  \"time_ns\": {},\n  \"cpus\": {},\n  \"threads\": [", toNs(time),
                      nestedText(toJson(snapshot.cpus), 1)));
    std::optional<FileTableId> table;
    std::string files;
    for (const ThreadState& thread : snapshot.threads) {
        if (std::exchange(table, thread.files) != thread.files)
            files =
                thread.files == FileTableId::None
                    ? "{}"
                    : nestedText(toJson(trace.ask<OpenFiles>(requestOpenFiles, OpenFilesQuery{time, thread.files})), 3);
        std::string members = nestedText(toJson(thread), 2);
        members.erase(members.rfind('\n'));
        print(fmt::format("{}\n    {},\n      \"files\": ", &thread == snapshot.threads.data() ? "" : ",", members));
        if (!print(files) || !print("\n    }"))
            return;
    }
    print(fmt::format("{}],\n  \"disks\": {}\n}}\n", snapshot.threads.empty() ? "" : "\n  ",
                      nestedText(toJson(snapshot.disks), 1)));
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
        return printSnapshot(trace, snapshot, time);
    if (line.format == OutputFormat::Text) {
        print(fmt::format("State at {}\n\n", formatSeconds(time)));
        printCpus(snapshot);
        print("\n");
    }
    printThreads(snapshot, line.format);
}

} // namespace weft
