#pragma once

#include "core/analysis/periods.hpp"
#include "core/analysis/scope.hpp"
#include "core/analysis/statistics/figures.hpp"

#include <absl/container/flat_hash_map.h>

#include <map>

namespace weft {

/// The spans of one name, or the bytes of one file.
struct NamedTotals {
    std::int64_t count = 0;
    Duration total{};
    Duration longest{};
    /// Indexed by Measure, for those whose item is a name.
    std::array<std::int64_t, raw(Measure::DiskBytesWritten) + 1> amounts{};

    void add(const NamedTotals& other);
};

/// Everything that is added up for a scope, by id.
class RangeTotals {
public:
    using ByName = absl::flat_hash_map<std::pair<HostId, NameId>, NamedTotals>;

    RangeTotals(const Index& index, Scope scope);

    /// Does a little of the work, and tells whether it is done.
    bool advance(const Chunk& chunk);

    Scope scope;
    TraceCoverage coverage;
    /// By ThreadId. `Figure::Threads` is 1 for those that take part.
    std::vector<Figures> threads;
    /// A CPU's time in interrupts and at rest comes from its own row, so it includes the idle task's.
    std::map<CpuId, Figures> cpus;
    /// By HostId.
    std::vector<Figures> hosts;
    /// By HostId: some CPU has a gap within the range.
    std::vector<bool> hasGaps;
    std::map<SpanKind, ByName> spans;
    ByName files;
    /// By TypeId.
    std::vector<std::int64_t> types;

private:
    void add(const Index& index, const Sum& sum);
    void add(const Index& index, const SpanGroup& group);
    void add(HostId host, ThreadId thread, CpuId cpu, Figure figure, std::int64_t amount);
    void addThreadRow(const Index& index, ThreadId thread);
    void addCpuRows(const Index& index);
    void addLosses(const Index& index);

    Periods periods_;
    std::size_t nextPeriod_ = 0;
    std::size_t nextThread_ = 0;
};

} // namespace weft
