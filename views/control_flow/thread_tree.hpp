#pragma once

#include "core/queries/rows.hpp"
#include "views/model/row_options.hpp"
#include "views/time_graph/row_provider.hpp"

namespace weft {

/// All that decides the rows of the control flow. It is a value, so that another thread can work on it.
struct TreeInput {
    std::shared_ptr<const RowCatalog> catalog;
    RowOptions options;
    /// In the visible range. Null if the options do not need it, or it is not known yet.
    std::shared_ptr<const std::vector<ThreadActivity>> activity;
    /// Those with an event that matches the filter, in ascending order. Null to show all.
    std::shared_ptr<const std::vector<ThreadId>> matching;
    /// Come at the top, after the pinned ones.
    std::vector<ThreadId> gathered;
    /// Is listed whatever would hide it.
    ThreadId kept = ThreadId::None;
};

struct ThreadTree : RowList {
    static constexpr std::uint32_t unlisted = 0xFFFFFFFF;

    /// By ThreadId, the index of its first row.
    std::vector<std::uint32_t> indexOfThread;
    /// The closed rows that were opened to show `TreeInput::kept`.
    std::vector<RowKey> opened;
};

ThreadTree arrangeThreads(const TreeInput& input);

/// The key of the heading over a container's threads: `part` is its PID namespace, or 0 for the host itself.
constexpr RowKey containerHeading(HostId host, std::uint32_t pidNamespace) {
    return {RowKind::Gaps, raw(host), pidNamespace};
}

} // namespace weft
