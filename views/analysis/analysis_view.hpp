#pragma once

#include "views/analysis/figure_view.hpp"
#include "views/analysis/scope_bar.hpp"
#include "views/model/trace_model.hpp"

class QBoxLayout;
class QSplitter;

namespace weft {

/// A bar of choices above a table and its charts. It asks for its results only while it is in sight.
class AnalysisView : public QWidget {
    Q_OBJECT

public:
    /// The rows that it shows, for a spreadsheet.
    virtual std::string csv() const = 0;

protected:
    explicit AnalysisView(TraceModel& model);

    /// Puts the ScopeBar between these widgets.
    void fillBar(std::initializer_list<QWidget*> before, std::initializer_list<QWidget*> after,
                 const QString& exportCommand);
    /// Has `ask` called whenever the scope changes, and on askAgain(). Returns the request.
    Refresher& keepAsking(std::function<Ticket()> ask);
    void askAgain();
    /// Rich text for a table without rows: how to record what it `lacks`, or else `otherwise`.
    QString whyNoRows(std::optional<Topic> lacks, const QString& otherwise) const;

    void paintEvent(QPaintEvent* event) override;

    TraceModel& model_;
    ScopeBar* scope_;
    FigureView* table_;
    QBoxLayout* layout_;
    /// Holds the table, and takes the charts.
    QSplitter* splitter_;

private:
    std::vector<std::unique_ptr<Refresher>> requests_;
    /// Something changed while it was out of sight.
    bool isStale_ = true;
};

/// The timeline's row for a thread, or else for a CPU.
std::optional<RowKey> timelineRowOf(RowSubject subject);

} // namespace weft
