#include "core/wording/titles.hpp"

#include <fmt/core.h>

namespace weft {

std::string_view commOf(const Index& index, const Thread& thread) {
    const bool isToldLater = thread.name == NameId::None && thread.isKnown();
    return index.names.text(isToldLater ? index.tables.threads[thread.id].nameAt(Timestamp::min()) : thread.name);
}

std::string threadTitle(const Index& index, ThreadId thread, Timestamp time) {
    const ThreadRecord& record = index.tables.threads[thread];
    const std::string_view name = index.names.text(record.nameAt(time));
    const Tid tid = record.tidAt(time);
    return name.empty() ? (tid == 0 ? "idle" : fmt::format("thread {}", tid)) : fmt::format("{} ({})", name, tid);
}

std::string cpuTitle(CpuId cpu) {
    return cpu == CpuId::None ? "an unknown CPU" : fmt::format("CPU {}", *numberOf(cpu));
}

std::string rowTitle(const Index& index, RowKey row) {
    switch (row.kind) {
    case RowKind::Cpu: return cpuTitle(CpuId{row.owner});
    case RowKind::Frequency: return "Frequency";
    case RowKind::IdleLevel: return "Idle level";
    case RowKind::Gaps: return "Missing events";
    case RowKind::OtherLosses: return "Other lost events";
    case RowKind::Irq:
    case RowKind::SoftIrq:
    case RowKind::Trap: return index.text(NameId{row.part});
    case RowKind::Disk: {
        const std::string placeholder = placeholderFor(Numbering::Disk, row.part);
        const auto name = index.names.findNumbered(HostId{row.owner}, placeholder);
        return name ? index.text(*name) : placeholder;
    }
    case RowKind::Thread:
    case RowKind::UserCalls: break;
    }
    return {};
}

} // namespace weft
