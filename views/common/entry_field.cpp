#include "views/common/entry_field.hpp"

#include <QKeyEvent>
#include <QMimeData>

namespace weft {

bool EntryField::event(QEvent* event) {
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return QLineEdit::event(event);
    if (event->type() == QEvent::KeyPress)
        Q_EMIT escaped();
    event->accept();
    return true;
}

void TextField::insertFromMimeData(const QMimeData* source) {
    if (!source || source->text().isEmpty() || isReadOnly())
        return;
    insertPlainText(source->text());
    ensureCursorVisible();
}

} // namespace weft
