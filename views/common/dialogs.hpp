#pragma once

#include <QDialog>

class QDialogButtonBox;
class QFormLayout;
class QMenu;

namespace weft {

/// A menu for one popup(), which deletes itself afterwards.
QMenu* popupMenu(QWidget& parent);

/// A form with Save and Cancel, for one open(). It deletes itself afterwards.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget& parent, const QString& title);

    QFormLayout& form() const { return *form_; }
    void allowSaving(bool allowed);

private:
    QFormLayout* form_;
    QDialogButtonBox* buttons_;
};

} // namespace weft
