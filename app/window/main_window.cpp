#include "app/window/main_window.hpp"

#include "app/window/docked_views.hpp"
#include "app/window/reading_status.hpp"
#include "app/window/recent_traces.hpp"
#include "app/window/start_page.hpp"
#include "app/window/unsaved_work.hpp"
#include "views/common/dialogs.hpp"
#include "views/common/failure_veil.hpp"
#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/model/library.hpp"
#include "views/time_graph/time_graph.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QDropEvent>
#include <QGuiApplication>
#include <QLabel>
#include <QMimeData>
#include <QPointer>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

namespace weft {

namespace {

constexpr auto geometryKey = "window/geometry";
constexpr auto layoutKey = "window/layout";

Paths localPaths(const QMimeData& data) {
    Paths paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

/// One spelling for each place, so that it has one entry among the recent traces and a name for its tab.
std::filesystem::path normalised(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path full = std::filesystem::canonical(path, error);
    return error ? path : full;
}

FormDialog* openFormOf(const TraceTab& tab) {
    for (const auto& view : tab.views) {
        for (FormDialog* form : view->findChildren<FormDialog*>()) {
            if (form->isVisible())
                return form;
        }
    }
    return nullptr;
}

} // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget), workspace_(new QMainWindow), tabBar_(new QTabBar), toolBar_(new QToolBar("Toolbar")),
      error_(new QLabel), errorBar_(createErrorBar()),
      timelines_(addPlace([](TraceTab& tab) { return new TimelinePanel(tab.model); })) {
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    auto* start = new StartPage;
    connect(start, &StartPage::commandRequested, this, &MainWindow::runCommand);
    connect(start, &StartPage::openRequested, this, [this](const Paths& paths) { open(paths); });
    workspace_->setWindowFlags(Qt::Widget);
    workspace_->setCentralWidget(timelines_);
    pages_->addWidget(start);
    pages_->addWidget(workspace_);

    tabBar_->setObjectName("trace-tabs");
    tabBar_->setAutoHide(true);
    tabBar_->setDocumentMode(true);
    tabBar_->setExpanding(false);
    tabBar_->setTabsClosable(true);
    tabBar_->setFocusPolicy(Qt::NoFocus);
    connect(tabBar_, &QTabBar::currentChanged, this, &MainWindow::showCurrentTab);
    connect(tabBar_, &QTabBar::tabCloseRequested, this, &MainWindow::closeTab);

    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(errorBar_);
    layout->addWidget(tabBar_);
    layout->addWidget(toolBar_);
    layout->addWidget(pages_, 1);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(addPlace([](TraceTab& tab) { return new ReadingStatus(tab.model); }));

    connect(&Library::instance(), &Library::problem, this, &MainWindow::showProblem);
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive)
            Library::instance().reload();
    });
    Library::instance().reload();

    createDocks();
    createMenus();
    createToolBar();
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray())) {
        const QSize room = screen()->availableSize();
        resize((room * 0.85).expandedTo(QSize(1366, 740)));
        if (room.width() <= width() && room.width() >= 1024)
            setWindowState(Qt::WindowMaximized);
    }
    showCurrentTab();
}

MainWindow::~MainWindow() {
    tabBar_->disconnect(this);
}

QWidget* MainWindow::createErrorBar() {
    error_->setObjectName("open-error");
    error_->setTextFormat(Qt::PlainText);
    error_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    error_->setWordWrap(true);
    auto* bar = new QFrame;
    bar->setObjectName("error-bar");
    bar->setStyleSheet("#error-bar { background: rgba(220, 60, 60, 56); }");
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("stop"));
    dismiss->setAutoRaise(true);
    dismiss->setToolTip("Dismiss");
    connect(dismiss, &QToolButton::clicked, bar, &QWidget::hide);
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(error_, 1);
    layout->addWidget(dismiss);
    bar->hide();
    return bar;
}

QStackedWidget* MainWindow::addPlace(std::function<QWidget*(TraceTab&)> create) {
    places_.push_back({new QStackedWidget, std::move(create)});
    return places_.back().stack;
}

void MainWindow::createDocks() {
    workspace_->setDockNestingEnabled(true);
    workspace_->setDocumentMode(true);
    workspace_->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    for (const DockedView& view : dockedViews()) {
        auto* dock = new QDockWidget(view.title, workspace_);
        dock->setObjectName(view.name);
        dock->setWidget(addPlace([&view](TraceTab& tab) {
            return FailureVeil::createView(tab.model.requests(), [&] { return view.create(tab.model); });
        }));
        workspace_->addDockWidget(view.area, dock);
    }
}

void MainWindow::resetLayout() {
    std::map<Qt::DockWidgetArea, QDockWidget*> fronts;
    for (const DockedView& view : dockedViews()) {
        auto* dock = workspace_->findChild<QDockWidget*>(view.name);
        dock->setFloating(false);
        workspace_->addDockWidget(view.area, dock);
        dock->show();
        if (const auto [front, isFirst] = fronts.try_emplace(view.area, dock); !isFirst)
            workspace_->tabifyDockWidget(front->second, dock);
    }
    for (const auto& [area, dock] : fronts) {
        dock->raise();
        if (area == Qt::BottomDockWidgetArea)
            workspace_->resizeDocks({dock}, {height() * 26 / 100}, Qt::Vertical);
        else
            workspace_->resizeDocks({dock}, {std::max(fontMetrics().averageCharWidth() * 58, width() / 5)},
                                    Qt::Horizontal);
    }
}

TraceTab& MainWindow::openWith(OpenOptions options) {
    Paths& paths = options.paths;
    std::transform(paths.begin(), paths.end(), paths.begin(), normalised);
    errorBar_->hide();
    TraceTab& tab = *tabs_.emplace_back(std::make_unique<TraceTab>(options));
    for (const ViewPlace& place : places_)
        place.stack->addWidget(tab.views.emplace_back(place.create(tab)).get());
    connectTab(tab);
    const int index = tabBar_->addTab(menuText(tab.title()));
    tabBar_->setTabToolTip(index, plainTooltip(describePaths(paths)));
    tabBar_->setCurrentIndex(index);
    return tab;
}

void MainWindow::connectTab(TraceTab& tab) {
    TraceModel* const model = &tab.model;
    for (const auto changed : {&TraceModel::dataChanged, &TraceModel::cursorChanged, &TraceModel::inspectionChanged,
                               &TraceModel::selectionChanged, &TraceModel::placesChanged, &TraceModel::axisChanged,
                               &TraceModel::rowOptionsChanged})
        connect(model, changed, this, &MainWindow::updateCommands);
    connect(&model->filter(), &EventFilter::changed, this, &MainWindow::updateCommands);
    connect(&model->work(), &SavedWork::bookmarksChanged, this, &MainWindow::updateCommands);
    connect(&model->work(), &SavedWork::loaded, this, &MainWindow::updateCommands);
    connect(model, &TraceModel::problem, this, &MainWindow::showProblem);
    connect(model, &TraceModel::notice, this, [this](const QString& text) { statusBar()->showMessage(text, 8000); });
    connect(model, &TraceModel::commandRequested, this, &MainWindow::runCommand);
    connect(model, &TraceModel::viewRequested, this, &MainWindow::showView);
    connect(model, &TraceModel::rowMenuRequested, this, &MainWindow::showRowMenu);
    connect(
        model, &TraceModel::dataChanged, this,
        [model] {
            Library::instance().change([model](UserLibrary& library) { library.addRecentTrace(model->paths()); });
        },
        Qt::SingleShotConnection);
    connect(model, &TraceModel::statusChanged, this, [this, &tab] {
        if (tab.model.status().phase == Phase::Failed)
            reportFailure(tab);
    });
}

void MainWindow::showProblem(const QString& sentence) {
    error_->setText(sentence);
    errorBar_->show();
}

void MainWindow::reportFailure(const TraceTab& tab) {
    const QString sentence = displayText(tab.model.status().error);
    showProblem(sentence);
    // The model is still in the middle of telling.
    QTimer::singleShot(0, this, [this, failed = &tab, model = QPointer<const TraceModel>(&tab.model)] {
        if (model)
            closeTab(indexOf(failed));
    });
    Q_EMIT openFailed(sentence);
}

int MainWindow::indexOf(const TraceTab* tab) const {
    const auto found = std::find_if(tabs_.begin(), tabs_.end(), [tab](const auto& each) { return each.get() == tab; });
    return found == tabs_.end() ? -1 : static_cast<int>(found - tabs_.begin());
}

void MainWindow::addToCurrentTab(const std::filesystem::path& path) {
    TraceTab* const old = currentTab();
    Paths paths = old ? old->model.paths() : Paths();
    paths.push_back(path);
    TraceTab& joined = open(paths);
    // The old tab stays if the new trace turns out to be unreadable.
    if (old)
        connect(
            &joined.model, &TraceModel::dataChanged, &old->model, [this, old] { closeTab(indexOf(old)); },
            Qt::SingleShotConnection);
}

void MainWindow::closeTab(int index) {
    if (index < 0)
        return;
    TraceTab* const tab = tabs_[index].get();
    const auto later = [this, tab, model = QPointer<TraceModel>(&tab->model)](void (MainWindow::*step)(int)) {
        return [this, tab, model, step] {
            if (model)
                (this->*step)(indexOf(tab));
        };
    };
    // A tab can fail while a note is being typed.
    if (const FormDialog* form = openFormOf(*tab))
        connect(form, &QDialog::finished, this, later(&MainWindow::closeTab), Qt::QueuedConnection);
    else if (saveOrAsk(*this, {&tab->model.work()}, later(&MainWindow::closeTab), later(&MainWindow::discardTab)))
        discardTab(index);
}

void MainWindow::discardTab(int index) {
    const std::unique_ptr<TraceTab> closing = std::move(tabs_[index]);
    tabs_.erase(tabs_.begin() + index);
    tabBar_->removeTab(index);
}

TraceTab* MainWindow::currentTab() const {
    const auto index = static_cast<std::size_t>(tabBar_->currentIndex());
    return index < tabs_.size() ? tabs_[index].get() : nullptr;
}

void MainWindow::showCurrentTab() {
    TraceTab* const tab = currentTab();
    for (std::size_t i = 0; tab && i < places_.size(); ++i)
        places_[i].stack->setCurrentWidget(tab->views[i].get());
    pages_->setCurrentIndex(tab ? 1 : 0);
    toolBar_->setVisible(tab != nullptr);
    statusBar()->clearMessage();
    setWindowTitle(tab ? tab->title().replace("[*]", "[*][*]") : QString());
    updateCommands();
    if (!tab)
        return;
    if (!std::exchange(layoutIsSet_, true)) {
        resetLayout();
        workspace_->restoreState(QSettings().value(layoutKey).toByteArray());
    }
    showView("timeline");
}

bool MainWindow::showView(const QString& name) {
    TraceTab* const tab = currentTab();
    auto* const dock = workspace_->findChild<QDockWidget*>(name);
    const bool isTimeline = name == "timeline" || name == "control-flow" || name == "resources";
    if (tab && dock) {
        dock->show();
        dock->raise();
        QWidget* const view = static_cast<QStackedWidget*>(dock->widget())->currentWidget();
        view->setFocus();
        // Charts need more height than a list does. A dock's own is not known until it has been laid out.
        workspace_->layout()->activate();
        if (const int wanted = view->property("wantedHeight").toInt(); wanted > dock->height())
            workspace_->resizeDocks({dock}, {wanted}, Qt::Vertical);
    } else if (tab && isTimeline) {
        auto* timeline = tab->view<TimelinePanel>();
        if (name == "timeline")
            timeline->setFocus();
        else
            timeline->favour(name == "resources" ? timeline->resources() : timeline->controlFlow());
    }
    return dock != nullptr || isTimeline;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    std::vector<SavedWork*> works;
    for (const auto& tab : tabs_) {
        if (FormDialog* form = openFormOf(*tab); form && !form->close())
            return event->ignore();
        works.push_back(&tab->model.work());
    }
    const auto discard = [this] {
        mayDiscardWork_ = true;
        close();
    };
    if (!std::exchange(mayDiscardWork_, false) && !saveOrAsk(
                                                      *this, works, [this] { close(); }, discard))
        return event->ignore();

    QSettings settings;
    settings.setValue(geometryKey, saveGeometry());
    if (layoutIsSet_)
        settings.setValue(layoutKey, workspace_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (localPaths(*event->mimeData()).empty())
        return;
    // To accept a move would tell a file manager that it may delete the trace.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(localPaths(*event->mimeData()));
}

} // namespace weft
