#pragma once

#include "views/model/trace_model.hpp"
#include "views/time_graph/row_provider.hpp"

#include <map>

namespace weft {

/// The rows of the resources view: CPUs, each above its handlers and power levels, and disks.
class ResourceRows : public RowProvider {
public:
    explicit ResourceRows(TraceModel& model);

    const RowList& list() const override { return list_; }
    RowLabel label(const GraphRow& row) const override;
    QString describe(const GraphRow& row, const QPalette& palette) const override;
    std::optional<RowKey> currentKey() const override;
    std::optional<std::size_t> indexOf(RowKey key) const override;
    CpuId cpuOf(RowKey key) const override;
    QString whyEmpty() const override;

private:
    void arrange();

    TraceModel& model_;
    std::map<RowKey, ResourceRow> resources_;
    RowList list_;
};

} // namespace weft
