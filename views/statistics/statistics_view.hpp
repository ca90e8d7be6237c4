#pragma once

#include "core/analysis/statistics/statistics.hpp"
#include "views/analysis/analysis_view.hpp"

class QComboBox;

namespace weft {

class ChartView;
class EntryField;

/// One table of totals at a time, beside a chart.
class StatisticsView : public AnalysisView {
    Q_OBJECT

public:
    explicit StatisticsView(TraceModel& model);

    std::string csv() const override;

private:
    enum ChartKind { CpuUse, DiskThroughput, BusiestRows };

    void connectTable();
    std::string tableName() const;
    void takeTableChoice();
    Ticket askTotals();
    Ticket askGroups();
    Ticket askUsage();
    void showTotals();
    void showBusiestRows();
    void showInTimeline(std::uint32_t row);

    QComboBox* tableChoice_;
    EntryField* groupBy_;
    EntryField* find_;
    QComboBox* chartChoice_;
    ChartView* chart_;
    std::shared_ptr<const Statistics> statistics_;
    /// The table's row of each bar.
    std::vector<std::uint32_t> barRows_;
    Refresher& groupsRequest_;
    Refresher& usageRequest_;
    Ticket groupDoubts_;
};

} // namespace weft
