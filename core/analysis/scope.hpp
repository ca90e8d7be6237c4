#pragma once

#include "core/base/ids.hpp"
#include "core/base/time.hpp"

#include <algorithm>
#include <vector>

namespace weft {

/// The part of a trace that an analysis is about.
struct Scope {
    TimeRange range{Timestamp::min(), Timestamp::max()};
    /// In ascending order. Empty for all.
    std::vector<ThreadId> threads;
    /// None for all.
    CpuId cpu = CpuId::None;

    bool has(ThreadId thread) const { return threads.empty() || std::ranges::binary_search(threads, thread); }
    bool has(ThreadId thread, CpuId on) const { return (cpu == CpuId::None || cpu == on) && has(thread); }
    bool operator==(const Scope&) const = default;
};

} // namespace weft
