#include "app/window/key_list.hpp"

#include "views/common/html.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QTextBrowser>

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
    listGestures(columns[1]);
    QString html = "<table cellpadding=8><tr>";
    for (const std::size_t column : {1, 2, 0})
        html += "<td>" + columns[column].compactHtml() + "</td>";

    auto* dialog = new QDialog(&window);
    dialog->setObjectName("key-list");
    dialog->setWindowTitle("Keys");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* text = new QTextBrowser;
    text->setFrameShape(QFrame::NoFrame);
    text->setHtml(html + "</tr></table>");
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    layout->addWidget(text);
    text->document()->setTextWidth(window.width());
    dialog->resize(QSize(qRound(text->document()->idealWidth()) + 30, qRound(text->document()->size().height()) + 10)
                       .boundedTo(window.size()));
    dialog->show();
}

} // namespace weft
