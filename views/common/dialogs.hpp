#pragma once

#include <QDialog>
#include <QMessageBox>

#include <functional>

class QDialogButtonBox;
class QFormLayout;
class QMenu;

namespace weft {

/// A menu for one popup(), which deletes itself afterwards.
QMenu* popupMenu(QWidget& parent);

/// A question with the buttons `keep`, Discard and Cancel, for one open(). It deletes itself afterwards.
QMessageBox* askBeforeLoss(QWidget& parent, const QString& question, QMessageBox::StandardButton keep,
                           const std::function<void()>& onKeep, const std::function<void()>& onDiscard);

/// A form with Save and Cancel, for one open(). It deletes itself afterwards.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(QWidget& parent, const QString& title);

    QFormLayout& form() const { return *form_; }
    void allowSaving(bool allowed);
    /// From now on, Escape and closing ask before they discard the form. Cancel says so itself.
    void guardChanges() { hasChanges_ = true; }

    void reject() override;

private:
    bool hasChanges_ = false;
    QFormLayout* form_;
    QDialogButtonBox* buttons_;
};

} // namespace weft
