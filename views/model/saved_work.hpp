#pragma once

#include "core/workspace/trace_workspace.hpp"
#include "views/model/request.hpp"

namespace weft {

/// A tab's TraceWorkspace. The files are read and written in order on a thread of their own, as a disk can take longer
/// than a frame.
class SavedWork : public QObject {
    Q_OBJECT

public:
    struct Leftovers {
        std::vector<Bookmark> bookmarks;
        /// A sentence.
        std::string cause;
    };

    SavedWork(Scheduler& scheduler, RequestTracker& requests);
    /// Waits until all changes are on disk.
    ~SavedWork() override;

    bool isLoaded() const { return isLoaded_; }
    bool busy() const { return unanswered_ > 0; }
    const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
    const ViewSettings& view() const { return view_; }

    /// Whether the open traces hold some of this time. Work on another chunk of their session may lie outside them.
    bool covers(TimeRange range) const { return identity_ && identity_->covers(range); }

    /// Tries again what could not be saved, waits for the disk, and tells what is still unsaved.
    Leftovers saveNow();

    // These do nothing before loaded().
    void saveBookmark(const Bookmark& bookmark);
    void removeBookmark(const std::string& id);
    /// `change` runs on the other thread, so it must own what it uses.
    void updateView(const std::function<void(ViewSettings&)>& change);

Q_SIGNALS:
    void loaded();
    void bookmarksChanged();
    void problem(const QString& sentence);

private:
    void run(std::function<void(TraceWorkspace&)> work);
    void take(std::vector<Bookmark> bookmarks, ViewSettings view, const std::vector<std::string>& problems);

    std::optional<TraceIdentity> identity_;
    /// Only the other thread touches it.
    std::optional<TraceWorkspace> workspace_;
    std::vector<Bookmark> bookmarks_;
    ViewSettings view_;
    std::vector<std::string> problems_;
    bool isLoaded_ = false;
    int unanswered_ = 0;
    Request identityRequest_;
    QThreadPool disk_;
};

} // namespace weft
