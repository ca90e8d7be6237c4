#pragma once

#include "app/window/commands.hpp"
#include "app/window/file_dialogs.hpp"
#include "app/window/trace_tab.hpp"

#include <QMainWindow>

class QDockWidget;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace weft {

/// The menus, the tabs and the docks. Docks belong to the window and show the current tab's view, so all tabs share
/// one layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// In a new tab. If nothing can be read, the tab closes again and the window says why.
    TraceTab& open(Paths paths) { return openWith({.paths = std::move(paths)}); }
    TraceTab& openWith(OpenOptions options);
    /// Null on the start page.
    TraceTab* currentTab() const;
    /// `timeline`, `control-flow`, `resources`, or a name of dockedViews(). False if there is no such view.
    bool showView(const QString& name);
    /// Runs the menu item with this name, if it is enabled.
    void runCommand(const QString& name);

Q_SIGNALS:
    void openFailed(const QString& sentence);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Where one view of each tab lives.
    struct ViewPlace {
        QStackedWidget* stack;
        std::function<QWidget*(TraceTab&)> create;
    };

    // Tabs and layout: main_window.cpp.
    QStackedWidget* addPlace(std::function<QWidget*(TraceTab&)> create);
    QWidget* createErrorBar();
    void createDocks();
    void resetLayout();
    void connectTab(TraceTab& tab);
    int indexOf(const TraceTab* tab) const;
    void addToCurrentTab(const std::filesystem::path& path);
    /// Asks first if a bookmark would be lost.
    void closeTab(int index);
    void discardTab(int index);
    void showCurrentTab();
    void showProblem(const QString& sentence);
    void reportFailure(const TraceTab& tab);

    // Menus: main_window_menus.cpp.
    void createMenus();
    void createToolBar();
    QMenu* menuNamed(const QString& path);
    QAction* addItem(const Command& item, const std::function<void()>& run);
    void addFileItems();
    void addWindowItems();
    void addHelpItems();
    void updateCommands();
    void showRowMenu(QPoint globalPosition);

    std::vector<ViewPlace> places_;
    QStackedWidget* pages_;
    /// Holds the docks, so that they are out of sight with the start page.
    QMainWindow* workspace_;
    QTabBar* tabBar_;
    QToolBar* toolBar_;
    QLabel* error_;
    QWidget* errorBar_;
    QStackedWidget* timelines_;
    std::vector<std::pair<Command, QAction*>> commands_;
    /// In the order of the tab bar.
    std::vector<std::unique_ptr<TraceTab>> tabs_;
    bool layoutIsSet_ = false;
    /// The user has agreed to quit without the bookmarks that cannot be saved.
    bool mayDiscardWork_ = false;
};

} // namespace weft
