#include "core/index/tables/wake_table.hpp"

#include "core/store/stored_time.hpp"

namespace weft {

namespace {

/// With None as 0, a column of ids stays narrow.
template <class Id>
std::uint64_t shifted(Id id) {
    return static_cast<std::uint32_t>(raw(id) + 1);
}

template <class Id>
Id unshifted(std::uint64_t value) {
    return idAt<Id>(static_cast<std::uint32_t>(value - 1));
}

} // namespace

std::array<std::uint64_t, WakeCodec::fields> WakeCodec::encode(const WakeRecord& record) {
    const Waker& waker = record.waker;
    return {static_cast<std::uint64_t>(toNs(record.runnable)),
            static_cast<std::uint64_t>((record.runnable - waker.sent).count()),
            raw(record.woken),
            raw(record.call),
            raw(record.object),
            shifted(waker.cpu),
            shifted(waker.thread),
            std::uint64_t{raw(waker.mode)} << 4 | raw(waker.reason),
            raw(waker.handler),
            raw(waker.device),
            shifted(waker.raiser),
            static_cast<std::uint64_t>(record.priority),
            waker.timerDelay ? static_cast<std::uint64_t>(waker.timerDelay->count()) + 1 : 0};
}

WakeRecord WakeCodec::decode(const std::array<std::uint64_t, fields>& values) {
    const auto& [time, delay, woken, call, object, cpu, thread, context, handler, device, raiser, priority,
                 timerDelay] = values;
    const Timestamp runnable = timestampFromNs(static_cast<std::int64_t>(time));
    return {idAt<ThreadId>(woken),
            idAt<NameId>(call),
            idAt<NameId>(object),
            static_cast<std::int16_t>(priority),
            runnable,
            {wrappingSum(runnable, -delay), unshifted<CpuId>(cpu), unshifted<ThreadId>(thread),
             idAt<Mode>(context >> 4), idAt<WakeReason>(context & 15), idAt<NameId>(handler), idAt<NameId>(device),
             unshifted<ThreadId>(raiser), timerDelay == 0 ? std::nullopt : std::optional(Duration(timerDelay - 1))}};
}

std::optional<WakeRecord> WakeReader::find(ThreadId thread, Timestamp time) {
    std::optional<WakeRecord> found;
    forEach({time, time}, [&](const WakeRecord& record) {
        if (record.woken == thread)
            found = record;
        return !found;
    });
    return found;
}

} // namespace weft
