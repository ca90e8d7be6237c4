#pragma once

#include "core/analysis/why/why.hpp"
#include "views/common/page_view.hpp"
#include "views/model/trace_model.hpp"

namespace weft {

class DetailsPage;

/// Tells what a thread waited for, and has the control flow draw the path.
class WhyView : public PageView {
    Q_OBJECT

public:
    explicit WhyView(TraceModel& model);

protected:
    QString page() const override;
    void follow(const QStringList& link) override;

private:
    void ask(const WhyQuery& query);
    void showPath();
    void writeCauses(DetailsPage& page) const;

    TraceModel& model_;
    std::optional<Explanation> explanation_;
    std::size_t causesShown_ = 0;
    Request request_;
};

} // namespace weft
