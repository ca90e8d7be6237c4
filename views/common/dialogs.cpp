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
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void FormDialog::allowSaving(bool allowed) {
    buttons_->button(QDialogButtonBox::Save)->setEnabled(allowed);
}

} // namespace weft
