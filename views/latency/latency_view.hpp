#pragma once

#include "core/analysis/latency/latency.hpp"
#include "views/analysis/analysis_view.hpp"

class QComboBox;
class QLabel;

namespace weft {

class ChartView;

/// The worst cases of one kind of delay, beside their histogram and their scatter over time.
class LatencyView : public AnalysisView {
    Q_OBJECT

public:
    explicit LatencyView(TraceModel& model);

    std::string csv() const override;

private:
    void connectCases();
    LatencyQuery query() const;
    Ticket ask();
    Ticket askCasesOfBar();
    void chooseBar(std::optional<HistogramBar> bar);
    void takeLatencies(Latencies latencies);
    void listNames();
    void showCases(const Latencies& latencies);
    void showSummary();
    void showInTimeline(const Span& span);
    void explain(const Span& span);

    QComboBox* kind_;
    QComboBox* name_;
    QLabel* summary_;
    ChartView* histogram_;
    ChartView* scatter_;
    Latencies latencies_;
    /// The one whose cases are listed in place of the worst.
    std::optional<HistogramBar> bar_;
    /// By the table's row, and without the column that only the view has.
    std::vector<Span> cases_;
    FigureTable listed_;
    Refresher barRequest_;
};

} // namespace weft
