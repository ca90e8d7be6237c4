#pragma once

#include <QLineEdit>
#include <QPlainTextEdit>

namespace weft {

/// A line edit that has Escape for itself, which would otherwise be the window's key for clearing the selection.
class EntryField : public QLineEdit {
    Q_OBJECT

Q_SIGNALS:
    void escaped();

protected:
    bool event(QEvent* event) override;
};

/// For several lines of plain text. Use it in place of Qt's own editors: in Qt 6.4 those look at the first format of
/// what is pasted or dropped, and crash if there is none.
class TextField : public QPlainTextEdit {
public:
    using QPlainTextEdit::QPlainTextEdit;

protected:
    void insertFromMimeData(const QMimeData* source) override;
};

} // namespace weft
