#include "core/queries/timeline_records.hpp"

#include "core/wording/titles.hpp"

#include <fmt/core.h>

namespace weft {

std::uint32_t sliceValue(const Index& index, RowKey row, std::uint32_t label) {
    if (row.kind != RowKind::Cpu)
        return label;
    const Identity& thread = index.tables.threads[ThreadId{label}].identity;
    return static_cast<std::uint32_t>(known(thread.pid).value_or(thread.tid));
}

Slice describeSlice(const Index& index, RowKey row, const Stretch& stretch) {
    const auto [state, label] = stretch.value;
    Slice slice{
        .range = {stretch.range.begin, std::min(stretch.range.end, std::max(index.range.end, stretch.range.begin))},
        .state = state};
    if (labelColours(state))
        slice.value = sliceValue(index, row, label);
    if (state == RowState::Busy) {
        slice.thread = ThreadId{label};
        // A rename is only seen at the next switch, so the name at the end is the better one.
        slice.label = threadTitle(index, slice.thread, slice.range.end);
    } else if (row.kind == RowKind::Frequency && state == RowState::Level) {
        slice.label =
            label >= 1'000'000 ? fmt::format("{:.3g} GHz", label / 1e6) : fmt::format("{:.4g} MHz", label / 1e3);
    } else if (row.kind == RowKind::IdleLevel && state == RowState::Level) {
        slice.label = fmt::format("level {}", label);
    } else if (row.kind == RowKind::Disk) {
        slice.label = label == 0 ? "" : fmt::format("{} request{}", label, label == 1 ? "" : "s");
    } else if (state == RowState::Runnable) {
        slice.label = label == 0 ? "" : cpuTitle(queueOfLabel(label));
    } else if (state != RowState::Idle) {
        slice.label = index.text(NameId{label});
    }
    return slice;
}

Wakeup describeWakeup(const Index& index, const WakeRecord& record) {
    const Waker& waker = record.waker;
    Wakeup wakeup{.woken = record.woken,
                  .sent = waker.sent,
                  .runnable = record.runnable,
                  .reason = waker.reason,
                  .cpu = waker.cpu};
    if (waker.isHandler()) {
        const std::string_view kind = waker.mode == Mode::Irq ? "interrupt" : "softirq";
        const std::string handler = waker.handler != NameId::None
                                        ? fmt::format("{} {}", index.names.text(waker.handler), kind)
                                    : waker.reason == WakeReason::Timer ? "a timer"
                                                                        : fmt::format("an unrecorded {}", kind);
        wakeup.wakerTitle = fmt::format("{} on {}", handler, cpuTitle(waker.cpu));
    } else if (waker.thread != ThreadId::None) {
        wakeup.waker = waker.thread;
        wakeup.wakerTitle = threadTitle(index, waker.thread, waker.sent);
    }
    if (waker.device != NameId::None)
        wakeup.wakerTitle += fmt::format(", for disk {}", index.names.text(waker.device));
    return wakeup;
}

} // namespace weft
