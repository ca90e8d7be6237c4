#pragma once

#include <QLineEdit>

namespace weft {

/// A line edit that has Escape for itself, which would otherwise be the window's key for clearing the selection.
class EntryField : public QLineEdit {
    Q_OBJECT

Q_SIGNALS:
    void escaped();

protected:
    bool event(QEvent* event) override;
};

} // namespace weft
