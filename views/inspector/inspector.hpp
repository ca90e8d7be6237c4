#pragma once

#include "core/queries/open_files.hpp"
#include "views/common/page_view.hpp"
#include "views/model/request.hpp"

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
    void showFiles(std::size_t skipped);

    TraceModel& model_;
    /// The page that was asked for, in place of the inspection's first few.
    std::optional<OpenFiles> files_;
    Request filesRequest_;
};

} // namespace weft
