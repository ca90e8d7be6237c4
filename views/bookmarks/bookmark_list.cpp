#include "views/bookmarks/bookmark_list.hpp"

#include "views/bookmarks/bookmark_actions.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"

namespace weft {

BookmarkList::BookmarkList(TraceModel& model) : model_(model) {
    setAccessibleName("Bookmarks");
    connect(&model.work(), &SavedWork::bookmarksChanged, this, &PageView::invalidate);
    connect(&model, &TraceModel::axisChanged, this, &PageView::invalidate);
    connect(&model, &TraceModel::summaryChanged, this, &PageView::invalidate);
}

QString BookmarkList::page() const {
    DetailsPage list(palette());
    const std::vector<Bookmark>& bookmarks = model_.work().bookmarks();
    if (removed_)
        list.line(list.dim("Removed “" + htmlText(removed_->title) + "”. ") + link("undo", "Undo"));
    if (bookmarks.empty())
        list.line("Press <b>B</b> to bookmark the cursor or the selected range, with a note.");
    for (std::size_t i = 0; i < bookmarks.size(); ++i) {
        const Bookmark& bookmark = bookmarks[i];
        const auto action = [i](const char* verb, const QString& html) {
            return link(QString("%1:%2").arg(verb).arg(i), html);
        };
        list.heading(list.swatch(list.theme().bookmark) +
                     action("go", bookmark.title.empty() ? "Untitled" : htmlText(bookmark.title)));
        QString place = model_.timeText(bookmark.range.begin);
        if (bookmark.range.begin != bookmark.range.end)
            place += " for " + durationText(bookmark.range.length());
        if (bookmark.thread)
            place += ", " + threadTitle(bookmark.thread->name, bookmark.thread->tid);
        if (!model_.work().covers(bookmark.range))
            place += ", outside this trace";
        list.line(list.dim(place.toHtmlEscaped()));
        if (!bookmark.note.empty())
            list.line(noteHtml(bookmark));
        list.line(action("edit", "Edit") + list.dim(" · ") + action("remove", "Remove"));
    }
    return list.html();
}

void BookmarkList::follow(const QStringList& link) {
    const std::vector<Bookmark>& bookmarks = model_.work().bookmarks();
    const std::size_t index = link.back().toUInt();
    if (link.front() == "undo" && removed_) {
        model_.work().saveBookmark(*std::exchange(removed_, std::nullopt));
    } else if (index >= bookmarks.size()) {
        return;
    } else if (link.front() == "go") {
        goToBookmark(model_, bookmarks[index]);
    } else if (link.front() == "edit") {
        editBookmark(*this, model_, bookmarks[index]);
    } else if (link.front() == "remove") {
        removed_ = bookmarks[index];
        model_.work().removeBookmark(removed_->id);
    }
}

} // namespace weft
