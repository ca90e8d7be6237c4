#pragma once

#include "core/workspace/trace_workspace.hpp"
#include "views/common/page_view.hpp"

namespace weft {

class TraceModel;

/// The bookmarks in time order, with their notes.
class BookmarkList : public PageView {
    Q_OBJECT

public:
    explicit BookmarkList(TraceModel& model);

protected:
    QString page() const override;
    void follow(const QStringList& link) override;

private:
    TraceModel& model_;
    /// The last that was removed, which one click brings back.
    std::optional<Bookmark> removed_;
};

} // namespace weft
