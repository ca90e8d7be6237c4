#pragma once

#include "core/index/index.hpp"
#include "core/queries/inspection.hpp"

// From the machine's state at `now` to values that stand alone.

namespace weft {

ThreadState describeThread(const Index& index, const Thread& thread, Timestamp now);
OpenFiles describeFiles(const Index& index, const State& state, const OpenFilesQuery& query);
CpuState describeCpu(const Index& index, const State& state, const Cpu& cpu, Timestamp now);
DiskState describeDisk(const Index& index, const State& state, HostId host, std::uint32_t device);

} // namespace weft
