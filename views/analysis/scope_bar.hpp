#pragma once

#include "core/analysis/scope.hpp"
#include "core/state/vocabulary.hpp"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace weft {

class TraceModel;

/// Chooses the range, the CPU and the threads that an analysis is about.
class ScopeBar : public QWidget {
    Q_OBJECT

public:
    explicit ScopeBar(TraceModel& model);

    Scope scope() const;
    /// Narrows it to the threads and the CPU of `scope`, and takes over its range unless it has that already.
    void setScope(const Scope& scope);
    /// Stops following the timeline, before a view moves that to show one of its own results.
    void keepRange();
    /// Shows `range` in the timeline, and follows that from now on.
    void follow(TimeRange range);

Q_SIGNALS:
    /// The user has chosen something else.
    void changed();
    /// The range that it follows has moved, or more of the trace has been read.
    void moved();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    enum Mode { SelectionOrView, View, Whole, Kept };

    void keep(TimeRange range);
    void noteRange();
    void listCpus();
    void labelThreads();

    TraceModel& model_;
    QComboBox* range_;
    QComboBox* cpu_;
    QToolButton* threads_;
    TimeRange kept_;
    TimeRange noted_;
    std::vector<ThreadId> chosen_;
    bool labelIsStale_ = false;
};

} // namespace weft
