#include "views/model/saved_work.hpp"

#include "core/workspace/trace_identity.hpp"
#include "views/common/text.hpp"

#include <QGuiApplication>

namespace weft {

SavedWork::SavedWork(Scheduler& scheduler, RequestTracker& requests) : identityRequest_(requests) {
    disk_.setMaxThreadCount(1);
    identityRequest_.start(requestTraceIdentity(scheduler, userDataFolder(), [this](TraceIdentity identity) {
        identity_ = std::move(identity);
        run([](TraceWorkspace& workspace) { workspace.save(); });
    }));
    // The user may come back from another window on the same trace.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive)
            run([](TraceWorkspace& workspace) { workspace.reload(); });
    });
}

SavedWork::~SavedWork() {
    disk_.waitForDone();
}

SavedWork::Leftovers SavedWork::saveNow() {
    Leftovers left;
    run([&left](TraceWorkspace& workspace) {
        try {
            workspace.save();
        } catch (const SaveError& error) {
            left = {workspace.unsavedBookmarks(), error.what()};
            throw;
        }
    });
    disk_.waitForDone();
    return left;
}

void SavedWork::saveBookmark(const Bookmark& bookmark) {
    run([bookmark](TraceWorkspace& workspace) { workspace.saveBookmark(bookmark); });
}

void SavedWork::removeBookmark(const std::string& id) {
    run([id](TraceWorkspace& workspace) { workspace.removeBookmark(id); });
}

void SavedWork::updateView(const std::function<void(ViewSettings&)>& change) {
    run([change](TraceWorkspace& workspace) { workspace.updateView(change); });
}

void SavedWork::run(std::function<void(TraceWorkspace&)> work) {
    if (!identity_)
        return;
    ++unanswered_;
    disk_.start([this, work = std::move(work)] {
        if (!workspace_)
            workspace_.emplace(*identity_);
        std::vector<std::string> problems;
        try {
            work(*workspace_);
            problems = workspace_->problems();
        } catch (const SaveError& error) {
            problems = {error.what()};
        }
        QMetaObject::invokeMethod(
            this,
            [this, bookmarks = workspace_->bookmarks(), view = workspace_->view(), problems] {
                take(bookmarks, view, problems);
            },
            Qt::QueuedConnection);
    });
}

void SavedWork::take(std::vector<Bookmark> bookmarks, ViewSettings view, const std::vector<std::string>& problems) {
    --unanswered_;
    view_ = std::move(view);
    if (bookmarks != bookmarks_) {
        bookmarks_ = std::move(bookmarks);
        Q_EMIT bookmarksChanged();
    }
    if (std::exchange(problems_, problems) != problems && !problems.empty())
        Q_EMIT problem(displayText(problems.front()));
    if (!std::exchange(isLoaded_, true))
        Q_EMIT loaded();
}

} // namespace weft
