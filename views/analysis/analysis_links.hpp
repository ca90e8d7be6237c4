#pragma once

#include "core/analysis/latency/latency.hpp"
#include "core/analysis/why/why.hpp"
#include "views/model/trace_model.hpp"

namespace weft {

/// The part of a tab's model through which one analysis leads to another. The view that answers comes to the front.
class AnalysisLinks : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    static AnalysisLinks& of(TraceModel& model) {
        auto* links = model.findChild<AnalysisLinks*>();
        return links ? *links : *new AnalysisLinks(&model);
    }

Q_SIGNALS:
    /// `table` is a name of `statisticsTables`.
    void statisticsRequested(const weft::Scope& scope, const QString& table);
    void latenciesRequested(const weft::LatencyQuery& query);
    void whyRequested(const weft::WhyQuery& query);
};

} // namespace weft
