#pragma once

#include "views/model/trace_model.hpp"

#include <QWidget>

class QSplitter;

namespace weft {

class EntryField;
class Legend;
class TimeGraph;
class TimeRuler;

/// The overview, the ruler, the control flow and the resources, above each other on one time axis.
class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    explicit TimelinePanel(TraceModel& model);

    TimeGraph& controlFlow() const { return *controlFlow_; }
    TimeGraph& resources() const { return *resources_; }
    /// The graph that has the current row.
    TimeGraph& currentGraph() const;
    /// Gives most of the height, and the keyboard, to one of the two.
    void favour(TimeGraph& graph);
    void focusFindField();
    /// Writes what is in sight as SVG if `path` ends in `.svg`, else as PNG. False if that fails.
    bool exportPicture(const QString& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* createCorner();
    void shareHeight();
    void paintForExport(QPainter& painter);

    TraceModel& model_;
    EntryField* find_;
    TimeRuler* ruler_;
    QSplitter* splitter_;
    TimeGraph* controlFlow_;
    TimeGraph* resources_;
    Legend* legend_;
    /// The user has said how the graphs share the height.
    bool heightIsChosen_ = false;
};

} // namespace weft
