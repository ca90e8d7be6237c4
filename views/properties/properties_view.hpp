#pragma once

#include "views/common/page_view.hpp"

namespace weft {

class TraceModel;

/// Where each trace comes from, what it holds, and what it lacks.
class PropertiesView : public PageView {
    Q_OBJECT

public:
    explicit PropertiesView(TraceModel& model);

protected:
    QString page() const override;

private:
    TraceModel& model_;
};

} // namespace weft
