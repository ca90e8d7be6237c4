#include "app/window/main_window.hpp"

#include "app/command_line/version.hpp"
#include "app/window/docked_views.hpp"
#include "app/window/key_list.hpp"
#include "app/window/preferences.hpp"
#include "app/window/recent_traces.hpp"
#include "app/window/time_field.hpp"
#include "core/base/installation.hpp"
#include "views/common/dialogs.hpp"
#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/filter/filter_bar.hpp"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

namespace weft {

void MainWindow::createMenus() {
    for (const char* title : {"&File", "&View", "&Go", "&Rows", "&Search", "&Analyse", "&Window", "&Help"})
        menuBar()->addMenu(title)->setObjectName(QString(title).remove('&'));
    addFileItems();
    for (const Command& command : traceCommands()) {
        QAction* action = addItem(command, [this, run = command.run] {
            run(*currentTab());
            updateCommands();
        });
        action->setCheckable(command.isChecked != nullptr);
        if (command.isChecked && command.menu.contains('/')) {
            QMenu* choices = menuNamed(command.menu);
            QActionGroup* group = choices->actions().front()->actionGroup();
            action->setActionGroup(group ? group : new QActionGroup(choices));
        }
        commands_.emplace_back(command, action);
    }
    addItem({.name = "close-tab", .menu = "File", .text = "&Close Tab", .keys = "Ctrl+W", .startsGroup = true},
            [this] { closeTab(tabBar_->currentIndex()); });
    addItem({"quit", "File", "&Quit", "Ctrl+Q"}, [this] { close(); });
    addWindowItems();
    addHelpItems();
}

QMenu* MainWindow::menuNamed(const QString& path) {
    auto* menu = menuBar()->findChild<QMenu*>(path);
    if (!menu) {
        menu = menuNamed(path.section('/', 0, -2))->addMenu(path.section('/', -1));
        menu->setObjectName(path);
    }
    return menu;
}

QAction* MainWindow::addItem(const Command& item, const std::function<void()>& run) {
    auto* action = new QAction(item.text, this);
    action->setObjectName(item.name);
    if (!item.icon.isEmpty())
        action->setIcon(icon(item.icon));
    action->setIconVisibleInMenu(item.isChecked == nullptr);
    action->setShortcutVisibleInContextMenu(true);
    if (!item.keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(item.keys));
        action->setToolTip(action->iconText() + "  (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    }
    if (item.keysNeedTimeline) {
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        timelines_->addAction(action);
    }
    connect(action, &QAction::triggered, this, run);
    QMenu* menu = menuNamed(item.menu);
    if (item.startsGroup)
        menu->addSeparator();
    menu->addAction(action);
    return action;
}

void MainWindow::addFileItems() {
    const auto opener = [this](PathKind kind) {
        return [this, kind] { askForPath(*this, "Open Trace", kind, [this](const auto& path) { open({path}); }); };
    };
    addItem({"open", "File", "&Open Trace Folder…", "Ctrl+O", "open"}, opener(PathKind::Folder));
    addItem({"open-file", "File", "Open Trace &File or Archive…", "Ctrl+Shift+O"}, opener(PathKind::File));
    QMenu* recent = menuNamed("File/Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const Paths& paths : recentTraces())
            recent->addAction(menuText(describePaths(paths)), this, [this, paths] { open(paths); });
        if (recent->isEmpty())
            recent->addAction("No Recent Traces")->setEnabled(false);
    });
    addItem({"open-demo", "File", "Open the &Demo", "", "demo"}, [this] { open({sharedData("demo")}); });
    const auto adder = [this](PathKind kind) {
        return
            [this, kind] { askForPath(*this, "Add Trace", kind, [this](const auto& path) { addToCurrentTab(path); }); };
    };
    addItem({"add-trace", "File/&Add to This Tab", "Trace F&older…"}, adder(PathKind::Folder));
    addItem({"add-trace-file", "File/&Add to This Tab", "Trace &File or Archive…"}, adder(PathKind::File));
}

void MainWindow::addWindowItems() {
    const auto addView = [this](const QString& name, const QString& title, const QString& key) {
        commands_.emplace_back(Command{},
                               addItem({"view-" + name, "Window", title, key}, [this, name] { showView(name); }));
    };
    addView("control-flow", "Control Flow", "Ctrl+1");
    addView("resources", "Resources", "Ctrl+2");
    for (const DockedView& view : dockedViews())
        addView(view.name, view.title, view.key.toString());
    addItem({.name = "reset-layout", .menu = "Window", .text = "&Reset Layout", .startsGroup = true},
            [this] { resetLayout(); });

    auto* schemes = new QActionGroup(this);
    const auto addScheme = [&](const char* name, const char* text, ColourScheme scheme) {
        QAction* action =
            schemes->addAction(addItem({name, "Window/&Colours", text}, [scheme] { setColourScheme(scheme); }));
        action->setCheckable(true);
        action->setChecked(colourScheme() == scheme);
    };
    addScheme("colours-desktop", "As the D&esktop", ColourScheme::Desktop);
    addScheme("colours-light", "&Light", ColourScheme::Light);
    addScheme("colours-dark", "&Dark", ColourScheme::Dark);

    const auto stepper = [this](int step) {
        return [this, step] {
            if (const int count = tabBar_->count(); count > 0)
                tabBar_->setCurrentIndex((tabBar_->currentIndex() + step + count) % count);
        };
    };
    addItem({.name = "next-tab",
             .menu = "Window",
             .text = "&Next Tab",
             .keys = "Ctrl+Tab; Ctrl+PgDown",
             .startsGroup = true},
            stepper(1));
    addItem({"previous-tab", "Window", "&Previous Tab", "Ctrl+Shift+Tab; Ctrl+PgUp"}, stepper(-1));
}

void MainWindow::addHelpItems() {
    addItem({"keys", "Help", "&Keys", "?; F1"}, [this] { showKeyList(*this); });
    addItem({"about", "Help", "&About Weft"}, [this] {
        QMessageBox::about(this, "About",
                           QString("<b>Weft %1</b><p>A viewer for Linux kernel traces.</p>"
                                   "<p>Free software under the GNU General Public License, version 3 or later.</p>"
                                   "<p style='white-space:pre'>Built with:\n%2</p>")
                               .arg(version, libraryVersions));
    });
}

void MainWindow::createToolBar() {
    const auto addTools = [this](const QString& names) {
        for (const QString& name : names.split(' '))
            name == "|" ? void(toolBar_->addSeparator()) : toolBar_->addAction(findChild<QAction*>(name));
    };
    const auto addField = [this](QSizePolicy::Policy width, std::function<QWidget*(TraceTab&)> create) {
        QStackedWidget* place = addPlace(std::move(create));
        place->setSizePolicy(width, QSizePolicy::Fixed);
        toolBar_->addWidget(place);
    };
    toolBar_->setIconSize({18, 18});
    addTools("open | back forward | zoom-in zoom-out zoom-to-selection show-all | why go-to-waker handovers hide-idle "
             "add-bookmark | wall-clock");
    addField(QSizePolicy::Fixed, [](TraceTab& tab) { return new TimeField(tab); });
    addTools("|");
    addField(QSizePolicy::Expanding, [](TraceTab& tab) { return new FilterBar(tab.model); });
    addTools("previous-match next-match only-matching");
}

void MainWindow::updateCommands() {
    const TraceTab* tab = currentTab();
    for (const auto& [command, action] : commands_) {
        action->setEnabled(tab && tab->model.hasEvents() && (!command.isEnabled || command.isEnabled(*tab)));
        if (tab && command.isChecked)
            action->setChecked(command.isChecked(*tab));
    }
}

void MainWindow::runCommand(const QString& name) {
    if (name == "rows-menu")
        menuNamed("Rows")->popup(QCursor::pos());
    else if (auto* action = findChild<QAction*>(name); action && action->isEnabled())
        action->trigger();
}

void MainWindow::showRowMenu(QPoint globalPosition) {
    QMenu* menu = popupMenu(*this);
    QString section;
    for (const auto& [command, action] : commands_) {
        if (!command.inRowMenu)
            continue;
        if (std::exchange(section, command.menu) != command.menu)
            menu->addSeparator();
        menu->addAction(action);
    }
    menu->popup(globalPosition);
}

} // namespace weft
