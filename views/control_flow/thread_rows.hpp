#pragma once

#include "views/control_flow/flow_arrows.hpp"
#include "views/control_flow/thread_tree.hpp"

namespace weft {

/// The rows of the control flow: threads in their process tree, each above its user-space calls.
class ThreadRows : public RowProvider {
public:
    explicit ThreadRows(TraceModel& model);

    const RowList& list() const override { return tree_; }
    RowLabel label(const GraphRow& row) const override;
    QString describe(const GraphRow& row, const QPalette& palette) const override;
    std::optional<RowKey> currentKey() const override;
    std::optional<std::size_t> indexOf(RowKey key) const override;
    QString whyEmpty() const override;
    void viewChanged(const GraphGeometry& geometry) override;
    void paintOverlay(QPainter& painter, const GraphGeometry& geometry, const Theme& theme) const override;

private:
    bool needsActivity() const;
    Ticket askActivity();
    Ticket arrange();

    TraceModel& model_;
    ThreadTree tree_;
    std::shared_ptr<const std::vector<ThreadActivity>> activity_;
    /// A thread that was gone to while it had no row.
    ThreadId kept_ = ThreadId::None;
    FlowArrows arrows_;
    Refresher activityRequest_;
    Refresher arrangement_;
};

} // namespace weft
