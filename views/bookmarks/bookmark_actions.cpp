#include "views/bookmarks/bookmark_actions.hpp"

#include "views/common/dialogs.hpp"
#include "views/common/entry_field.hpp"

#include <QFormLayout>

namespace weft {

namespace {

/// Empty if no row is current.
std::string currentHost(const TraceModel& model) {
    const RowCatalog& catalog = *model.catalog();
    if (const ThreadRow* thread = model.threadRow(model.currentThread()))
        return catalog.hosts[raw(thread->host)];
    const auto resource = std::ranges::find(catalog.resources, model.currentRow(), &ResourceRow::key);
    return resource == catalog.resources.end() ? std::string() : catalog.hosts[raw(resource->host)];
}

} // namespace

void addBookmark(QWidget& parent, TraceModel& model) {
    if (!model.selection() && !model.cursor())
        return;
    Bookmark bookmark{.range = model.selection() ? *model.selection()
                                                 : TimeRange{model.cursor()->time, model.cursor()->time},
                      .title = "Bookmark " + std::to_string(model.work().bookmarks().size() + 1),
                      .host = currentHost(model)};
    if (const ThreadRow* thread = model.threadRow(model.currentThread()); thread && thread->kind != ThreadKind::Idle)
        bookmark.thread = keyOf(*model.catalog(), thread->id, model.extent().begin);
    editBookmark(parent, model, bookmark);
}

void editBookmark(QWidget& parent, TraceModel& model, const Bookmark& bookmark) {
    auto* dialog = new FormDialog(parent, "Bookmark");
    auto* title = new QLineEdit(QString::fromStdString(bookmark.title));
    auto* note = new TextField(QString::fromStdString(bookmark.note));
    note->setTabChangesFocus(true);
    dialog->form().addRow("&Title:", title);
    dialog->form().addRow("&Note:", note);
    QObject::connect(dialog, &QDialog::accepted, &model, [&model, title, note, edited = bookmark]() mutable {
        edited.title = title->text().trimmed().toStdString();
        edited.note = note->toPlainText().trimmed().toStdString();
        model.work().saveBookmark(edited);
    });
    QObject::connect(title, &QLineEdit::textEdited, dialog, &FormDialog::guardChanges);
    QObject::connect(note, &QPlainTextEdit::textChanged, dialog, &FormDialog::guardChanges);
    title->selectAll();
    title->setFocus();
    dialog->open();
}

void goToBookmark(TraceModel& model, const Bookmark& bookmark) {
    if (!model.work().covers(bookmark.range)) {
        Q_EMIT model.notice("That bookmark lies in a part of the recording that is not open.");
        return;
    }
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
        if (isThatWay && model.work().covers(bookmark.range) && (direction < 0 || !found))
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
