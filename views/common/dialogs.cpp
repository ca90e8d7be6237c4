#include "views/common/dialogs.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>

namespace weft {

QMenu* popupMenu(QWidget& parent) {
    auto* menu = new QMenu(&parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

QMessageBox* askBeforeLoss(QWidget& parent, const QString& question, QMessageBox::StandardButton keep,
                           const std::function<void()>& onKeep, const std::function<void()>& onDiscard) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Unsaved Work", question,
                                keep | QMessageBox::Discard | QMessageBox::Cancel, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(keep);
    // Some styles word it "Close without Saving", and others "Don't Save".
    box->button(QMessageBox::Discard)->setText("&Discard");
    const auto act = [keep, onKeep, onDiscard](int answer) {
        if (answer == keep)
            onKeep();
        else if (answer == QMessageBox::Discard)
            onDiscard();
    };
    QObject::connect(box, &QDialog::finished, &parent, act, Qt::QueuedConnection);
    return box;
}

FormDialog::FormDialog(QWidget& parent, const QString& title)
    : QDialog(&parent), form_(new QFormLayout),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(80 * fontMetrics().averageCharWidth());
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form_);
    layout->addWidget(buttons_);
    connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, [this] { QDialog::reject(); });
}

void FormDialog::reject() {
    if (!hasChanges_)
        return QDialog::reject();
    askBeforeLoss(
        *this, "Save what you have typed?", QMessageBox::Save, [this] { accept(); }, [this] { QDialog::reject(); })
        ->open();
}

void FormDialog::allowSaving(bool allowed) {
    buttons_->button(QDialogButtonBox::Save)->setEnabled(allowed);
}

} // namespace weft
