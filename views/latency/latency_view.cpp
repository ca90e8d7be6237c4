#include "views/latency/latency_view.hpp"

#include "core/analysis/statistics/function_table.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/analysis/charts.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QSplitter>

namespace weft {

namespace {

constexpr std::size_t casesListed = 100;

/// A handler belongs to its CPU, and the thread under it has no part in it.
bool isThreadsOwn(const Span& span) {
    return span.thread != ThreadId::None && span.kind != SpanKind::Irq && span.kind != SpanKind::SoftIrq;
}

} // namespace

LatencyView::LatencyView(TraceModel& model)
    : AnalysisView(model), kind_(new QComboBox), name_(new QComboBox), summary_(new QLabel), histogram_(new ChartView),
      scatter_(new ChartView), barRequest_(model.requests(), [this] { return askCasesOfBar(); }) {
    keepAsking([this] { return ask(); });
    table_->setAccessibleName("Worst cases");
    kind_->setObjectName("latency-kind");
    kind_->setAccessibleName("Kind");
    for (const LatencyKind& kind : latencyKinds)
        kind_->addItem(displayText(kind.title), raw(kind.span));
    name_->setObjectName("latency-name");
    name_->setAccessibleName("Name");
    name_->setMaxVisibleItems(25);
    name_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    name_->setMinimumContentsLength(14);
    fillBar({kind_, name_}, {}, "export-latencies");
    name_->hide();
    summary_->setObjectName("latency-summary");
    summary_->setTextFormat(Qt::RichText);
    summary_->setContentsMargins(6, 0, 6, 3);
    layout_->insertWidget(1, summary_);
    histogram_->setObjectName("histogram");
    scatter_->setObjectName("scatter");
    splitter_->addWidget(histogram_);
    splitter_->addWidget(scatter_);
    splitter_->setSizes({4400, 2800, 2800});

    connectCases();
    connect(kind_, &QComboBox::activated, this, [this] {
        name_->clear();
        askAgain();
    });
    connect(name_, &QComboBox::activated, this, &LatencyView::askAgain);
    connect(summary_, &QLabel::linkActivated, this, [this] { chooseBar({}); });
    connect(histogram_, &ChartView::itemClicked, this, [this](int index) {
        const HistogramBar& bar = latencies_.histogram.at(index);
        chooseBar(bar_ && bar_->from == bar.from ? std::nullopt : std::optional(bar));
    });
    connect(scatter_, &ChartView::itemClicked, this,
            [this](int index) { showInTimeline(latencies_.scatter.at(index)); });
    connect(scatter_, &ChartView::rangeDragged, scope_, &ScopeBar::follow);
    connect(&model, &TraceModel::functionNamesChanged, this, [this] {
        if (query().kind == SpanKind::UserCall)
            askAgain();
    });
    connect(&AnalysisLinks::of(model), &AnalysisLinks::latenciesRequested, this, [this](const LatencyQuery& wanted) {
        kind_->setCurrentIndex(kind_->findData(raw(wanted.kind)));
        name_->clear();
        name_->addItem(displayText(wanted.name), QByteArray::fromStdString(wanted.name));
        scope_->setScope(wanted.scope);
        Q_EMIT model_.viewRequested("latencies");
    });
    connect(&AnalysisLinks::of(model), &AnalysisLinks::whyRequested, this, [this] {
        if (!visibleRegion().isEmpty())
            scope_->keepRange();
    });
}

void LatencyView::connectCases() {
    connect(table_, &FigureView::rowChosen, this, [this](std::uint32_t row) { showInTimeline(cases_.at(row)); });
    connect(table_, &FigureView::rowActivated, this, [this](std::uint32_t row) { explain(cases_.at(row)); });
    connect(table_, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        if (table_->table().columns.at(index.column()).key == "why")
            explain(cases_.at(index.internalId()));
    });
    connect(table_, &FigureView::menuRequested, this, [this](QMenu* menu, std::uint32_t row) {
        const Span span = cases_.at(row);
        if (isThreadsOwn(span))
            menu->setDefaultAction(menu->addAction("Wh&y?", this, [this, span] { explain(span); }));
        const auto narrow = [&](const QString& text, const Scope& scope) {
            menu->addAction(text, this, [this, scope] { scope_->setScope(scope); });
        };
        const Scope now = scope_->scope();
        if (span.thread != ThreadId::None)
            narrow("Only This &Thread", {now.range, {span.thread}, now.cpu});
        narrow("Only This C&PU", {now.range, now.threads, span.cpu});
        if (span.kind == SpanKind::Syscall)
            menu->addAction("&Disk Requests During It", this, [this, span] {
                Q_EMIT AnalysisLinks::of(model_).latenciesRequested({SpanKind::Disk, {span.range}});
            });
    });
}

LatencyQuery LatencyView::query() const {
    return {idAt<SpanKind>(kind_->currentData().toUInt()), scope_->scope(),
            name_->currentData().toByteArray().toStdString(), casesListed};
}

Ticket LatencyView::ask() {
    barRequest_.cancel();
    LatencyQuery all = query();
    all.wantsScatter = true;
    return requestLatencies(model_.scheduler(), std::move(all),
                            [this](Latencies latencies) { takeLatencies(std::move(latencies)); });
}

Ticket LatencyView::askCasesOfBar() {
    LatencyQuery some = query();
    some.bar = bar_;
    return bar_ ? requestLatencies(model_.scheduler(), std::move(some),
                                   [this](const Latencies& found) { showCases(found); })
                : Ticket();
}

void LatencyView::takeLatencies(Latencies latencies) {
    latencies_ = std::move(latencies);
    listNames();
    chooseBar({});
    scatter_->setContent(latencies_.scatter.empty()
                             ? ChartContent{.message = "No cases"}
                             : scatterChart(model_, latencies_.range, latencies_.scatter, latencies_.scatterIsPartial));
}

void LatencyView::chooseBar(std::optional<HistogramBar> bar) {
    bar_ = bar;
    barRequest_.restart();
    if (!bar_)
        showCases(latencies_);
    histogram_->setContent(histogramChart(latencies_.histogram, bar_ ? std::optional(bar_->from) : std::nullopt));
    showSummary();
}

void LatencyView::listNames() {
    const LatencyQuery asked = query();
    std::vector<std::string> names = latencies_.names;
    if (!asked.name.empty() && std::find(names.begin(), names.end(), asked.name) == names.end())
        names.push_back(asked.name);
    name_->clear();
    for (const std::string& name : names)
        name_->addItem(displayText(asked.kind == SpanKind::UserCall ? model_.functionNames()->nameOf(name) : name),
                       QByteArray::fromStdString(name));
    name_->model()->sort(0);
    name_->insertItem(0, "All", QByteArray());
    name_->setCurrentIndex(std::max(name_->findData(QByteArray::fromStdString(asked.name)), 0));
    name_->setVisible(!latencyKindOf(asked.kind).subject.empty());
}

void LatencyView::showCases(const Latencies& latencies) {
    cases_ = latencies.cases;
    listed_ = latencies.worst;
    if (!cases_.empty() && cases_.front().kind == SpanKind::UserCall)
        nameFunctions(listed_, *model_.functionNames());
    const auto shown = std::make_shared<FigureTable>(listed_);
    shown->name = shown->title;
    if (std::any_of(cases_.begin(), cases_.end(), isThreadsOwn)) {
        FigureColumn why{{"why", ""}};
        for (const Span& span : cases_)
            why.texts.emplace_back(isThreadsOwn(span) ? "Why?" : " ");
        shown->columns.insert(shown->columns.begin() + 1, std::move(why));
    }
    table_->setTable(shown, whyNoRows(latencies.lacks, "None ends in this range."));
}

void LatencyView::showSummary() {
    const DetailsPage style(palette());
    QStringList parts;
    if (latencies_.count > 0)
        parts << countText(latencies_.count, "case", "cases")
              << style.dim("Mean ") + durationText(latencies_.total / latencies_.count);
    for (const Percentile& percentile : latencies_.percentiles)
        if (percentile.permille > 0)
            parts << style.dim(htmlText(titleOf(percentile)) + ' ') + durationText(percentile.duration);
    if (bar_)
        parts << link("all", "Listed: " + durationText(bar_->from) + " to " + durationText(bar_->to) + " ×");
    summary_->setText(parts.join("&nbsp;&nbsp;&nbsp; "));
}

void LatencyView::showInTimeline(const Span& span) {
    scope_->keepRange();
    model_.setPath({});
    model_.goToSpan(span.range, timelineRowOf({isThreadsOwn(span) ? span.thread : ThreadId::None, span.cpu}));
}

void LatencyView::explain(const Span& span) {
    if (isThreadsOwn(span))
        Q_EMIT AnalysisLinks::of(model_).whyRequested({span.thread, span.range});
}

std::string LatencyView::csv() const {
    return listed_.csv(table_->rows());
}

} // namespace weft
