#include "app/window/start_page.hpp"

#include "app/window/recent_traces.hpp"
#include "views/common/icons.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace weft {

namespace {

constexpr auto recordingCommands = "sudo lttng create my-trace --output=$HOME/my-trace\n"
                                   "sudo lttng enable-event --kernel 'sched_*,irq_*,block_rq_*,lttng_statedump_*'\n"
                                   "sudo lttng enable-event --kernel --syscall --all\n"
                                   "sudo lttng start; sleep 5; sudo lttng destroy\n"
                                   "sudo chown -R $USER $HOME/my-trace";

QLabel* heading(const QString& text, double scale) {
    auto* label = new QLabel(text);
    QFont font = label->font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    font.setBold(true);
    label->setFont(font);
    return label;
}

QLayout* masthead() {
    auto* logo = new QLabel;
    logo->setPixmap(icon("weft").pixmap(QSize(60, 60), logo->devicePixelRatio()));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(heading("Weft", 2.2));
    words->addWidget(new QLabel("See what every thread and CPU did, from a Linux kernel trace."));
    auto* layout = new QHBoxLayout;
    layout->setSpacing(14);
    layout->addWidget(logo);
    layout->addLayout(words, 1);
    return layout;
}

void addRecordingHelp(QBoxLayout& layout) {
    auto* copy = new QPushButton("Copy");
    QObject::connect(copy, &QPushButton::clicked, [] { QGuiApplication::clipboard()->setText(recordingCommands); });
    auto* title = new QHBoxLayout;
    title->addWidget(heading("Record a trace with LTTng", 1.1), 1);
    title->addWidget(copy);
    auto* commands = new QLabel(recordingCommands);
    commands->setObjectName("recording-commands");
    commands->setFont(QFont("monospace", commands->font().pointSize()));
    commands->setTextInteractionFlags(Qt::TextSelectableByMouse);
    commands->setFrameShape(QFrame::StyledPanel);
    commands->setBackgroundRole(QPalette::Base);
    commands->setAutoFillBackground(true);
    commands->setMargin(10);
    layout.addLayout(title);
    layout.addWidget(commands);
}

} // namespace

StartPage::StartPage() : recentList_(new QListWidget) {
    auto* buttons = new QHBoxLayout;
    const auto addButton = [&](const char* command, const char* text, const char* picture) {
        auto* button = new QPushButton(icon(picture), text);
        button->setObjectName(QString("start-") + command);
        button->setMinimumSize(button->sizeHint() + QSize(20, 12));
        connect(button, &QPushButton::clicked, this, [this, command] { Q_EMIT commandRequested(command); });
        buttons->addWidget(button);
    };
    addButton("open", " Open a Folder…", "open");
    addButton("open-file", " Open a File…", "file");
    addButton("open-demo", " Try the Demo", "demo");
    buttons->addStretch();
    auto* dropHint = new QLabel("Or drop an LTTng folder, a trace.dat, a perf.data or an archive on this window.");
    dropHint->setForegroundRole(QPalette::PlaceholderText);

    recentList_->setObjectName("recent-traces");
    recentList_->setTextElideMode(Qt::ElideMiddle);
    recentList_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    recentList_->setFixedHeight(6 * (fontMetrics().height() + 8) + 2);
    const auto open = [this](QListWidgetItem* item) {
        if (const auto row = static_cast<std::size_t>(recentList_->row(item)); row < recent_.size() && isVisible())
            Q_EMIT openRequested(recent_[row]);
    };
    connect(recentList_, &QListWidget::itemClicked, this, open);
    connect(recentList_, &QListWidget::itemActivated, this, open);

    auto* column = new QVBoxLayout;
    column->addStretch(2);
    column->addLayout(masthead());
    column->addSpacing(18);
    column->addLayout(buttons);
    column->addWidget(dropHint);
    column->addSpacing(18);
    column->addWidget(heading("Recent traces", 1.1));
    column->addWidget(recentList_);
    column->addSpacing(14);
    addRecordingHelp(*column);
    column->addStretch(3);
    auto* layout = new QHBoxLayout(this);
    layout->addStretch(1);
    layout->addLayout(column);
    layout->addStretch(1);
}

void StartPage::showEvent(QShowEvent*) {
    recent_ = recentTraces();
    recentList_->clear();
    for (const Paths& paths : recent_)
        recentList_->addItem(new QListWidgetItem(icon("open"), describePaths(paths)));
    if (recent_.empty()) {
        recentList_->addItem("Traces that you open are listed here.");
        recentList_->item(0)->setFlags(Qt::NoItemFlags);
    }
    for (int row = 0; row < recentList_->count(); ++row)
        recentList_->item(row)->setSizeHint({0, fontMetrics().height() + 8});
}

} // namespace weft
