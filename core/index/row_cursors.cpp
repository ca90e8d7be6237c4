#include "core/index/row_cursors.hpp"

namespace weft {

namespace {

constexpr std::size_t rowsKept = 2048;

/// Collects intervals, and skips all parts of the row once it has a leaf's worth.
struct RunCollector {
    std::vector<Stretch>& run;

    bool takes(const RowSummary&) const { return run.size() >= intervalsPerLeaf; }
    void visit(const Stretch& stretch) {
        if (run.empty() || run.back().range.end == stretch.range.begin)
            run.push_back(stretch);
    }
};

} // namespace

Stretch RowCursors::at(const Index& index, RowKey row, Timestamp time) {
    if (runs_.size() > rowsKept)
        runs_.clear();
    std::vector<Stretch>& run = runs_[row];
    if (run.empty() || time < run.front().range.begin || time >= run.back().range.end) {
        run.clear();
        RunCollector collector{run};
        index.row(row).walk({time, Timestamp::max()}, collector);
    }
    const auto found =
        std::ranges::upper_bound(run, time, {}, [](const Stretch& stretch) { return stretch.range.end; });
    if (found == run.end())
        return {{time, Timestamp::max()}};
    return found->range.begin <= time ? *found : Stretch{{Timestamp::min(), found->range.begin}};
}

} // namespace weft
