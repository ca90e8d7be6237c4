#include "app/window/file_dialogs.hpp"

#include <QFileDialog>
#include <QSettings>

namespace weft {

namespace {

QFileDialog* showDialog(QWidget& parent, const QString& title, const char* folderKey,
                        const std::function<void(const QString&)>& take) {
    auto* dialog = new QFileDialog(&parent, title, QSettings().value(folderKey).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, [folderKey, take](const QString& name) {
        QSettings().setValue(folderKey, QFileInfo(name).absolutePath());
        take(name);
    });
    return dialog;
}

} // namespace

std::filesystem::path toPath(const QString& name) {
    return QFile::encodeName(name).toStdString();
}

QString fromPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

void askForPath(QWidget& parent, const QString& title, PathKind kind,
                const std::function<void(const std::filesystem::path&)>& take) {
    QFileDialog* dialog =
        showDialog(parent, title, "folders/open", [take](const QString& name) { take(toPath(name)); });
    dialog->setFileMode(kind == PathKind::Folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    dialog->setOption(QFileDialog::ReadOnly);
    dialog->open();
}

void askWhereToSave(QWidget& parent, const QString& title, const QString& name, const QStringList& types,
                    const std::function<void(const QString&)>& take) {
    QFileDialog* dialog = showDialog(parent, title, "folders/save", take);
    const auto useType = [dialog](const QString& type) { dialog->setDefaultSuffix(type.section("*.", 1).chopped(1)); };
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useType);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(types);
    useType(types.front());
    dialog->selectFile(name + '.' + dialog->defaultSuffix());
    dialog->open();
}

} // namespace weft
