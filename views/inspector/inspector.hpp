#pragma once

#include "views/common/page_view.hpp"

namespace weft {

class TraceModel;

/// The event, thread or resource at the cursor.
class Inspector : public PageView {
    Q_OBJECT

public:
    explicit Inspector(TraceModel& model);

protected:
    QString page() const override;
    void follow(const QStringList& link) override;

private:
    TraceModel& model_;
    bool showsAllFiles_ = false;
};

} // namespace weft
