#pragma once

#include "core/base/ids.hpp"
#include "core/store/schema.hpp"

namespace weft {

struct FieldRecord {
    std::string name;
    FieldScope scope = FieldScope::Payload;
    /// For people, on one line: `-2 (ENOENT)`, `0xffff8880`, `"gzip"`, `3 (/etc/passwd)`.
    std::string text;
    /// As recorded, in JSON: `-2`, `"gzip"`, `[3,4]`.
    std::string json;
};

struct EventRecord {
    Position position{};
    Timestamp time;
    std::string name;
    std::string host;
    CpuId cpuId = CpuId::None;
    /// The kernel's number.
    std::optional<std::uint32_t> cpu;
    /// The thread on the CPU; for a switch, the outgoing one.
    ThreadId thread = ThreadId::None;
    std::optional<Tid> tid;
    /// The thread's name at the time; empty if unknown.
    std::string comm;
    /// The payload, then the context.
    std::vector<FieldRecord> fields;
};

} // namespace weft
