#include "tests/views/driver.hpp"

#include "core/base/time_text.hpp"
#include "views/time_graph/graph_painter.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QScrollBar>
#include <QSettings>
#include <QStatusBar>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace weft::test {

namespace {

QWindow* windowOf(QWidget& widget) {
    return widget.window()->windowHandle();
}

QPoint inWindow(QWidget& widget, QPoint at) {
    return widget.mapTo(widget.window(), at);
}

QAction* itemOf(const QWidget& menu, const QString& text) {
    for (QAction* action : menu.actions()) {
        if (action->iconText().startsWith(text))
            return action;
    }
    FAIL("No menu item " << text.toStdString());
    return nullptr;
}

} // namespace

Driver::Driver(Past past) {
    if (past == Past::Forgotten) {
        QSettings().clear();
        std::filesystem::remove_all(toPath(qEnvironmentVariable("XDG_DATA_HOME")));
    }
    window_ = std::make_unique<MainWindow>();
    window_->resize(1366, 740);
    window_->show();
    window_->activateWindow();
    REQUIRE(QTest::qWaitForWindowActive(window_.get()));
}

Driver::Driver(const std::filesystem::path& trace, Past past) : Driver(past) {
    window_->open({trace});
    settle();
}

TraceTab& Driver::tab() {
    REQUIRE(window_->currentTab() != nullptr);
    return *window_->currentTab();
}

TimeGraph& Driver::controlFlow() {
    return tab().view<TimelinePanel>()->controlFlow();
}

TimeGraph& Driver::resources() {
    return tab().view<TimelinePanel>()->resources();
}

QWidget& Driver::findVisible(const QMetaObject& type, const char* name) {
    for (QWidget* widget : window_->findChildren<QWidget*>(QString(name))) {
        if (widget->isVisible() && type.cast(widget))
            return *widget;
    }
    throw std::runtime_error(std::string("No such widget is in sight: ") + (name ? name : type.className()));
}

void Driver::waitUntil(const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(60'000);
    while (!condition()) {
        if (deadline.hasExpired())
            FAIL("The window never got there.");
        QTest::qWait(1);
    }
}

void Driver::settle() {
    int quiet = 0;
    waitUntil([&] {
        const TraceTab* current = window_->currentTab();
        quiet = !current || current->model.settled() ? quiet + 1 : 0;
        return quiet > 3;
    });
}

QWindow* Driver::keyboardWindow() {
    // Without a window manager nobody gives the keyboard back when a dialog or tooltip closes.
    if (QApplication::activePopupWidget())
        return window_->windowHandle();
    QWidget* const target = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : window_.get();
    if (QGuiApplication::focusWindow() != target->windowHandle()) {
        target->windowHandle()->requestActivate();
        waitUntil([target] { return QGuiApplication::focusWindow() == target->windowHandle(); });
    }
    return target->windowHandle();
}

void Driver::press(const char* keys, int times) {
    const QKeyCombination key = QKeySequence(keys)[0];
    for (int i = 0; i < times; ++i)
        QTest::keyClick(keyboardWindow(), key.key(), key.keyboardModifiers());
    settle();
}

void Driver::type(const QString& text) {
    for (const QChar letter : text)
        QTest::sendKeyEvent(QTest::Click, keyboardWindow(), static_cast<Qt::Key>(letter.toUpper().unicode()),
                            QString(letter), {});
    settle();
}

void Driver::click(QWidget& widget, QPoint at, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(windowOf(widget), Qt::LeftButton, modifiers, inWindow(widget, at));
    settle();
}

void Driver::rightClick(QWidget& widget, QPoint at) {
    QTest::mouseClick(windowOf(widget), Qt::RightButton, {}, inWindow(widget, at));
    waitUntil(QApplication::activePopupWidget);
    settle();
}

void Driver::hover(QWidget& widget, QPoint at) {
    QTest::mouseMove(windowOf(widget), inWindow(widget, at));
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button, Qt::KeyboardModifiers modifiers) {
    QTest::mousePress(windowOf(widget), button, modifiers, inWindow(widget, from));
    hover(widget, (from + to) / 2);
    hover(widget, to);
    QTest::mouseRelease(windowOf(widget), button, modifiers, inWindow(widget, to));
    settle();
}

void Driver::wheel(QWidget& widget, QPoint at, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(inWindow(widget, at), widget.mapToGlobal(at), {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, Qt::NoButton, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(windowOf(widget), &event);
    settle();
}

void Driver::choose(const QStringList& items) {
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (const QString& text : items) {
        QAction* item = itemOf(menu ? *menu : static_cast<QWidget&>(*window_->menuBar()), text);
        REQUIRE(item->isEnabled());
        if (menu) {
            menu->setActiveAction(item);
            if (!item->menu())
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(item).center());
        } else {
            QTest::mouseClick(window_->menuBar(), Qt::LeftButton, {},
                              window_->menuBar()->actionGeometry(item).center());
        }
        if (&text != &items.back()) {
            menu = item->menu();
            waitUntil([menu] { return menu->isVisible(); });
        }
    }
    settle();
}

void Driver::answerFileDialog(const std::filesystem::path& path) {
    auto& dialog = find<QFileDialog>();
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(fromPath(path));
    static_cast<QDialog&>(dialog).accept();
    settle();
}

QString Driver::tooltip(QWidget& widget, QPoint at) {
    const QString before = QToolTip::text();
    QHelpEvent event(QEvent::ToolTip, at, widget.mapToGlobal(at));
    QApplication::sendEvent(&widget, &event);
    waitUntil([&] { return !QToolTip::text().isEmpty() && QToolTip::text() != before; });
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().simplified();
}

void Driver::goTo(Timestamp time) {
    press("Ctrl+G");
    type(QString::fromStdString(formatSeconds(time)));
    press("Return");
}

void Driver::showRange(Timestamp begin, Timestamp end) {
    model().showRange({begin, end});
    settle();
}

ThreadId Driver::thread(Tid tid) {
    for (const ThreadRow& each : model().catalog()->threads) {
        if (each.tid == tid)
            return each.id;
    }
    throw std::runtime_error("No thread " + std::to_string(tid));
}

RowKey Driver::resource(const std::string& title) {
    for (const ResourceRow& each : model().catalog()->resources) {
        if (each.title.starts_with(title) && each.key.kind != RowKind::Gaps)
            return each.key;
    }
    throw std::runtime_error("No resource " + title);
}

QPoint Driver::pointAt(TimeGraph& graph, RowKey row, Timestamp time) {
    const std::optional<std::size_t> index = graph.provider().indexOf(row);
    REQUIRE(index);
    GraphGeometry geometry = graph.rowGeometry();
    if (const int top = geometry.top(*index); top < 0 || top + geometry.rowHeight > geometry.height) {
        graph.verticalScrollBar()->setValue(geometry.scroll + top - geometry.fixedHeight());
        settle();
        geometry = graph.rowGeometry();
    }
    return {geometry.scale.x(time), geometry.middle(*index)};
}

void Driver::clickThread(Tid tid, Timestamp time) {
    click(*controlFlow().viewport(), pointAt(controlFlow(), row(tid), time));
}

QColor Driver::colourAt(TimeGraph& graph, RowKey row, Timestamp time) {
    const int height = graph.rowGeometry().rowHeight;
    const QPoint foot = pointAt(graph, row, time) + QPoint(0, height - height / 2 - barMargin - 1);
    return graph.viewport()->grab().toImage().pixelColor(foot);
}

QStringList Driver::rowTitles(const TimeGraph& graph) {
    QStringList titles;
    for (const GraphRow& each : graph.provider().list().rows)
        titles << graph.provider().label(each).title;
    return titles;
}

QString Driver::inspectorText() {
    return tab().view<Inspector>()->toPlainText().simplified();
}

void Driver::clickLink(PageView& page, const QString& text) {
    QTextCursor place;
    do {
        place = page.document()->find(text, place);
        REQUIRE(!place.isNull());
    } while (!place.charFormat().isAnchor());
    place.setPosition(place.selectionStart() + 1);
    page.setTextCursor(place);
    page.ensureCursorVisible();
    click(*page.viewport(), page.cursorRect(place).center());
}

QString Driver::statusMessage() {
    return window_->statusBar()->currentMessage();
}

} // namespace weft::test
