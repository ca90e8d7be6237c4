#include "views/bookmarks/bookmark_actions.hpp"

#include "views/common/dialogs.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace weft {

void addBookmark(QWidget& parent, TraceModel& model) {
    if (!model.selection() && !model.cursor())
        return;
    Bookmark bookmark{.range = model.selection() ? *model.selection()
                                                 : TimeRange{model.cursor()->time, model.cursor()->time},
                      .title = "Bookmark " + std::to_string(model.work().bookmarks().size() + 1)};
    if (const ThreadRow* thread = model.threadRow(model.currentThread()); thread && thread->kind != ThreadKind::Idle)
        bookmark.thread = keyOf(*model.catalog(), thread->id);
    editBookmark(parent, model, bookmark);
}

void editBookmark(QWidget& parent, TraceModel& model, const Bookmark& bookmark) {
    auto* dialog = new FormDialog(parent, "Bookmark");
    auto* title = new QLineEdit(QString::fromStdString(bookmark.title));
    auto* note = new QPlainTextEdit(QString::fromStdString(bookmark.note));
    note->setTabChangesFocus(true);
    dialog->form().addRow("&Title:", title);
    dialog->form().addRow("&Note:", note);
    QObject::connect(dialog, &QDialog::accepted, &model, [&model, title, note, edited = bookmark]() mutable {
        edited.title = title->text().trimmed().toStdString();
        edited.note = note->toPlainText().trimmed().toStdString();
        model.work().saveBookmark(edited);
    });
    title->selectAll();
    title->setFocus();
    dialog->open();
}

void goToBookmark(TraceModel& model, const Bookmark& bookmark) {
    std::optional<RowKey> row;
    if (bookmark.thread) {
        if (const ThreadId thread = findThreads(*model.catalog(), {*bookmark.thread}).front(); thread != ThreadId::None)
            row = RowKey::of(thread);
    }
    if (bookmark.range.begin != bookmark.range.end) {
        model.goToSpan(bookmark.range, row);
        return;
    }
    model.setSelection({});
    model.goTo({bookmark.range.begin, {}, row});
}

void stepBookmark(TraceModel& model, int direction) {
    const Bookmark* found = nullptr;
    for (const Bookmark& bookmark : model.work().bookmarks()) {
        const auto& cursor = model.cursor();
        const bool isThatWay =
            !cursor || (direction > 0 ? bookmark.range.begin > cursor->time : bookmark.range.begin < cursor->time);
        if (isThatWay && (direction < 0 || !found))
            found = &bookmark;
    }
    if (found)
        goToBookmark(model, *found);
    else
        Q_EMIT model.notice("There is no further bookmark.");
}

QString noteHtml(const Bookmark& bookmark) {
    return QString::fromStdString(bookmark.note).toHtmlEscaped().replace('\n', "<br>");
}

} // namespace weft
