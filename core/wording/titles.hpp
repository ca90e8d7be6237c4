#pragma once

#include "core/index/index.hpp"

// How the index's ids read to people. For queries, on the scheduler's thread.

namespace weft {

inline std::optional<Tid> known(Tid tid) {
    return tid == unknownTid ? std::nullopt : std::optional(tid);
}

inline std::optional<Timestamp> known(Timestamp time) {
    return time == unknownTime ? std::nullopt : std::optional(time);
}

/// The thread's name in this state, or else the first that the trace tells later. Empty if it never does.
std::string_view commOf(const Index& index, const Thread& thread);

/// "gzip (212)", with the name and TID that it had at `time`.
std::string threadTitle(const Index& index, ThreadId thread, Timestamp time);
/// "CPU 3"
std::string cpuTitle(CpuId cpu);
/// For any row but a thread's.
std::string rowTitle(const Index& index, RowKey row);

} // namespace weft
