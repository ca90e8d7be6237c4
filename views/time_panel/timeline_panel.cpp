#include "views/time_panel/timeline_panel.hpp"

#include "views/common/entry_field.hpp"
#include "views/common/icons.hpp"
#include "views/control_flow/thread_rows.hpp"
#include "views/resources/resource_rows.hpp"
#include "views/time_graph/time_graph.hpp"
#include "views/time_panel/banner.hpp"
#include "views/time_panel/legend.hpp"
#include "views/time_panel/overview_strip.hpp"
#include "views/time_panel/time_ruler.hpp"

#include <QBoxLayout>
#include <QPainter>
#include <QSaveFile>
#include <QSplitter>
#include <QSvgGenerator>
#include <QToolButton>

namespace weft {

TimelinePanel::TimelinePanel(TraceModel& model)
    : model_(model), find_(new EntryField), ruler_(new TimeRuler(model)), splitter_(new QSplitter(Qt::Vertical)),
      controlFlow_(new TimeGraph(model, std::make_unique<ThreadRows>(model))),
      resources_(new TimeGraph(model, std::make_unique<ResourceRows>(model))), legend_(new Legend) {
    controlFlow_->setObjectName("control-flow");
    controlFlow_->setAccessibleName("Control flow");
    resources_->setObjectName("resources");
    resources_->setAccessibleName("Resources");
    setFocusProxy(controlFlow_);
    ruler_->setFocusPolicy(Qt::ClickFocus);
    for (TimeGraph* graph : {controlFlow_, resources_}) {
        graph->setMinimumHeight(2 * fontMetrics().height());
        splitter_->addWidget(graph);
        connect(graph, &TimeGraph::pictureChanged, this,
                [this] { legend_->setStates(controlFlow_->statesInView() | resources_->statesInView()); });
    }
    splitter_->setStretchFactor(0, 1);
    splitter_->setCollapsible(0, false);
    connect(splitter_, &QSplitter::splitterMoved, this, [this] { heightIsChosen_ = true; });
    connect(&resources_->provider(), &RowProvider::rowsChanged, this, &TimelinePanel::shareHeight);

    auto* top = new QHBoxLayout;
    top->addWidget(createCorner());
    top->addWidget(new OverviewStrip(model));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(new Banner(model, controlFlow_->provider()));
    layout->addLayout(top);
    layout->addWidget(ruler_);
    layout->addWidget(splitter_, 1);
    layout->addWidget(legend_);
}

QWidget* TimelinePanel::createCorner() {
    find_->setObjectName("find-rows");
    find_->setPlaceholderText("Find thread or TID  (T)");
    find_->setClearButtonEnabled(true);
    connect(find_, &EntryField::escaped, this, [this] {
        find_->clear();
        controlFlow_->setFocus();
    });
    connect(find_, &QLineEdit::textChanged, this, [this](const QString& text) {
        model_.changeRows([&](RowOptions& options) { options.find = text.toStdString(); });
    });
    connect(find_, &QLineEdit::returnPressed, this, [this] {
        controlFlow_->setFocus();
        controlFlow_->stepRow(1);
    });
    connect(&model_, &TraceModel::rowOptionsChanged, this, [this] {
        if (const QString text = QString::fromStdString(model_.rowOptions().find); text != find_->text())
            find_->setText(text);
    });

    auto* options = new QToolButton;
    options->setIcon(icon("sort"));
    options->setAutoRaise(true);
    options->setToolTip("Sort, group and hide rows");
    connect(options, &QToolButton::clicked, this, [this] { Q_EMIT model_.commandRequested("rows-menu"); });

    auto* corner = new QWidget;
    auto* layout = new QHBoxLayout(corner);
    layout->setContentsMargins(4, 1, 3, 1);
    layout->setSpacing(2);
    layout->addWidget(find_);
    layout->addWidget(options);
    const auto fit = [this, corner] { corner->setFixedWidth(model_.axis().nameWidth); };
    connect(&model_, &TraceModel::axisChanged, corner, fit);
    fit();
    return corner;
}

TimeGraph& TimelinePanel::currentGraph() const {
    return resources_->provider().currentKey() ? *resources_ : *controlFlow_;
}

void TimelinePanel::favour(TimeGraph& graph) {
    heightIsChosen_ = &graph == resources_;
    if (heightIsChosen_)
        splitter_->setSizes({splitter_->height() / 4, splitter_->height() * 3 / 4});
    shareHeight();
    graph.setFocus();
}

void TimelinePanel::focusFindField() {
    find_->setFocus();
    find_->selectAll();
}

void TimelinePanel::resizeEvent(QResizeEvent*) {
    shareHeight();
}

void TimelinePanel::shareHeight() {
    if (heightIsChosen_)
        return;
    const GraphGeometry geometry = resources_->rowGeometry();
    const int total = splitter_->height() - splitter_->handleWidth();
    const int wanted = geometry.rowCount == 0 ? 5 : static_cast<int>(geometry.rowCount);
    const int height = std::min(wanted, total * 2 / 5 / geometry.rowHeight) * geometry.rowHeight;
    splitter_->setSizes({total - height, height});
}

void TimelinePanel::paintForExport(QPainter& painter) {
    painter.setFont(font());
    ruler_->paint(painter);
    painter.translate(0, ruler_->height());
    for (TimeGraph* graph : {controlFlow_, resources_}) {
        const QRect area(0, 0, width(), graph->height());
        painter.save();
        painter.setClipRect(area);
        graph->paint(painter, area);
        painter.restore();
        painter.translate(0, area.height());
    }
    // SVG does not clip, so rows that are cut by an edge would reach into the ruler.
    painter.save();
    painter.resetTransform();
    ruler_->paint(painter);
    painter.restore();
    legend_->paint(painter);
}

bool TimelinePanel::exportPicture(const QString& path) {
    const QSize size(width(), ruler_->height() + controlFlow_->height() + resources_->height() + legend_->height());
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return false;
    const auto paintOn = [this](QPaintDevice& device) {
        QPainter painter(&device);
        paintForExport(painter);
    };
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setResolution(logicalDpiX());
        svg.setTitle("Timeline");
        svg.setDescription("Exported from Weft");
        paintOn(svg);
        return file.commit();
    }
    QPixmap picture(size * devicePixelRatio());
    picture.setDevicePixelRatio(devicePixelRatio());
    paintOn(picture);
    return picture.save(&file, "PNG") && file.commit();
}

} // namespace weft
