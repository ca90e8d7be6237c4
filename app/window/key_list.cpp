#include "app/window/key_list.hpp"

#include "views/common/html.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>

#include <array>

namespace weft {

namespace {

void listKeys(DetailsPage& page, const QMenu& menu) {
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            listKeys(page, *action->menu());
        QStringList keys;
        for (const QKeySequence& key : action->shortcuts().mid(0, 2))
            keys << key.toString(QKeySequence::NativeText);
        if (!keys.isEmpty())
            page.row(keys.join("  or  "), action->iconText().toHtmlEscaped());
    }
}

void listGestures(DetailsPage& page) {
    page.heading("Mouse");
    page.row("Ctrl+wheel", "Zoom at the pointer");
    page.row("Shift+drag", "Pan; also the middle button");
    page.row("Shift+wheel", "Pan");
    page.row("Drag", "Select a range");
    page.row("Shift+click", "Select from the cursor");
    page.row("Double click", "Zoom to a state");
    page.row("Drag a name", "Move the row");
}

} // namespace

void showKeyList(QMainWindow& window) {
    const QPalette palette = window.palette();
    std::array<DetailsPage, 3> columns{DetailsPage(palette), DetailsPage(palette), DetailsPage(palette)};
    const QList<QAction*> menus = window.menuBar()->actions();
    for (qsizetype i = 0; i < menus.size(); ++i) {
        DetailsPage& page = columns[(i + 1) % columns.size()];
        page.heading(menus[i]->iconText());
        listKeys(page, *menus[i]->menu());
    }
    listGestures(columns[2]);

    auto* dialog = new QDialog(&window);
    dialog->setObjectName("key-list");
    dialog->setWindowTitle("Keys");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QHBoxLayout(dialog);
    layout->setSpacing(24);
    for (const std::size_t column : {1, 2, 0}) {
        auto* text = new QLabel(columns[column].compactHtml());
        text->setTextFormat(Qt::RichText);
        layout->addWidget(text, 0, Qt::AlignTop);
    }
    dialog->show();
}

} // namespace weft
