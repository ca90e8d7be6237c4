#include "app/window/unsaved_work.hpp"

#include "core/base/time_text.hpp"
#include "views/common/dialogs.hpp"
#include "views/common/text.hpp"

namespace weft {

bool saveOrAsk(QWidget& parent, const std::vector<SavedWork*>& works, const std::function<void()>& retry,
               const std::function<void()>& discard) {
    QStringList bookmarks;
    QString cause;
    for (SavedWork* work : works) {
        const SavedWork::Leftovers left = work->saveNow();
        for (const Bookmark& bookmark : left.bookmarks) {
            bookmarks << QString::fromStdString(formatSeconds(bookmark.range.begin) + ' ' + bookmark.title + '\n' +
                                                bookmark.note);
            cause = displayText(left.cause);
        }
    }
    if (bookmarks.empty())
        return true;

    const QString question = countText(bookmarks.size(), "bookmark", "bookmarks") + " could not be saved.\n\n" + cause;
    QMessageBox* box = askBeforeLoss(parent, question, QMessageBox::Retry, retry, discard);
    // So that the notes can be copied to a safe place.
    box->setDetailedText(bookmarks.join("\n\n"));
    box->open();
    return false;
}

} // namespace weft
