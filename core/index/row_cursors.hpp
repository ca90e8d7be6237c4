#pragma once

#include "core/index/index.hpp"

namespace weft {

/// Answers many questions to rows at times that mostly rise, by keeping a run of each row's intervals at hand.
/// It holds copies, so it can outlive a step of a job.
class RowCursors {
public:
    /// Absent before the row begins and after the trace ends. Never of no length.
    Stretch at(const Index& index, RowKey row, Timestamp time);

private:
    absl::flat_hash_map<RowKey, std::vector<Stretch>> runs_;
};

} // namespace weft
