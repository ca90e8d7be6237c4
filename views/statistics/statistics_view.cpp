#include "views/statistics/statistics_view.hpp"

#include "core/analysis/statistics/event_groups.hpp"
#include "core/analysis/statistics/function_table.hpp"
#include "core/filter/filter_doubts.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/analysis/charts.hpp"
#include "views/common/entry_field.hpp"
#include "views/common/text.hpp"
#include "views/statistics/row_steps.hpp"

#include <QComboBox>
#include <QMenu>
#include <QSplitter>

namespace weft {

namespace {

constexpr std::size_t mostBars = 40;

/// A row per figure and a column per host.
FigureTable turned(const TraceModel& model, const FigureTable& system) {
    FigureTable table{.name = system.name};
    const std::vector<FigureColumn> figures(system.columns.begin() + 1, system.columns.end());
    TableBuilder builder(table, figures);
    builder.add({"figure", "Figure"}, &FigureColumn::title);
    for (std::size_t host = 0; host < system.size(); ++host) {
        const std::string& name = system.columns.front().texts[host];
        builder.add({"host " + name, name, Unit::Numeral}, [&](const FigureColumn& figure) {
            return figure.unit == Unit::Time ? model.timeText(timestampFromNs(figure.numbers[host])).toStdString()
                                             : figure.display(host);
        });
    }
    return table;
}

bool isAmount(const FigureColumn* column) {
    return column && (column->unit == Unit::Count || column->unit == Unit::Bytes || column->unit == Unit::Length);
}

QString barLabel(const TraceModel& model, const FigureTable& table, std::uint32_t row) {
    if (const ThreadRow* thread = model.threadRow(table.subjects[row].thread))
        return threadTitle(thread->name, thread->tid);
    QStringList parts;
    for (auto column = table.columns.begin(); column != table.columns.end() && !isAmount(&*column); ++column)
        parts << (column->isKnown(row) ? QString::fromStdString(column->display(row)) : "unknown");
    return (table.name == "cpus" ? "CPU " : "") + parts.join(", ");
}

} // namespace

StatisticsView::StatisticsView(TraceModel& model)
    : AnalysisView(model), tableChoice_(new QComboBox), groupBy_(new EntryField), find_(new EntryField),
      chartChoice_(new QComboBox), chart_(new ChartView), groupsRequest_(keepAsking([this] { return askGroups(); })),
      usageRequest_(keepAsking([this] { return askUsage(); })) {
    keepAsking([this] { return askTotals(); });
    table_->setAccessibleName("Statistics");
    tableChoice_->setObjectName("table-choice");
    tableChoice_->setAccessibleName("Table");
    tableChoice_->setMaxVisibleItems(20);
    for (const auto& [name, title] : statisticsTables)
        tableChoice_->addItem(displayText(title), displayText(name));
    tableChoice_->addItem("Events grouped by…", "groups");
    tableChoice_->setCurrentIndex(tableChoice_->findData("threads"));
    groupBy_->setObjectName("group-by");
    groupBy_->setText("comm, name");
    groupBy_->setToolTip(
        "Subjects of the filter language, such as comm, cpu or fields.ret. Only events that match the filter count.");
    find_->setObjectName("find-row");
    find_->setPlaceholderText("Find row");
    find_->setClearButtonEnabled(true);
    find_->setMaximumWidth(fontMetrics().averageCharWidth() * 22);
    chartChoice_->setObjectName("chart-choice");
    chartChoice_->setAccessibleName("Chart");
    chartChoice_->addItems({"CPU use", "Disk throughput", "Busiest rows"});
    fillBar({tableChoice_, groupBy_}, {find_, chartChoice_}, "export-statistics");
    groupBy_->hide();
    splitter_->addWidget(chart_);
    splitter_->setSizes({5500, 4500});

    connectTable();
    connect(tableChoice_, &QComboBox::currentIndexChanged, this, &StatisticsView::takeTableChoice);
    connect(groupBy_, &QLineEdit::editingFinished, this, [this] { groupsRequest_.restart(); });
    connect(find_, &QLineEdit::textChanged, this, [this](const QString& text) {
        table_->setFindText(text);
        showBusiestRows();
    });
    connect(find_, &EntryField::escaped, find_, &QLineEdit::clear);
    connect(chartChoice_, &QComboBox::currentIndexChanged, this, [this] {
        usageRequest_.restart();
        showBusiestRows();
    });
    connect(chart_, &ChartView::rangeDragged, scope_, &ScopeBar::follow);
    connect(chart_, &ChartView::itemClicked, this, [this](int bar) {
        if (chartChoice_->currentIndex() != BusiestRows)
            return;
        table_->selectRow(barRows_.at(bar));
        showInTimeline(barRows_.at(bar));
    });
    connect(&model.filter(), &EventFilter::changed, this, [this] { groupsRequest_.restart(); });
    connect(&model, &TraceModel::functionNamesChanged, this, &StatisticsView::showTotals);
    connect(&AnalysisLinks::of(model), &AnalysisLinks::statisticsRequested, this,
            [this](const Scope& scope, const QString& table) {
                statistics_.reset();
                tableChoice_->setCurrentIndex(tableChoice_->findData(table));
                scope_->setScope(scope);
                Q_EMIT model_.viewRequested("statistics");
            });
}

void StatisticsView::connectTable() {
    connect(table_, &FigureView::sorted, this, &StatisticsView::showBusiestRows);
    connect(table_, &FigureView::rowChosen, this, &StatisticsView::showInTimeline);
    connect(table_, &FigureView::rowActivated, this, [this](std::uint32_t row) {
        if (const std::vector<RowStep> steps = stepsFrom(model_, table_->table(), row, scope_->scope()); !steps.empty())
            steps.front().take();
    });
    connect(table_, &FigureView::menuRequested, this, [this](QMenu* menu, std::uint32_t row) {
        for (const RowStep& step : stepsFrom(model_, table_->table(), row, scope_->scope()))
            menu->addAction(step.text, this, step.take);
        menu->setDefaultAction(menu->actions().value(0));
    });
}

std::string StatisticsView::tableName() const {
    return tableChoice_->currentData().toString().toStdString();
}

void StatisticsView::takeTableChoice() {
    const std::string name = tableName();
    groupBy_->setVisible(name == "groups");
    find_->clear();
    const bool isAboutCpuTime = name == "system" || name == "cpus" || name == "threads" || name.starts_with("process");
    chartChoice_->setCurrentIndex(isAboutCpuTime ? CpuUse : name == "disks" ? DiskThroughput : BusiestRows);
    groupsRequest_.restart();
    showTotals();
}

Ticket StatisticsView::askTotals() {
    return requestStatistics(model_.scheduler(), scope_->scope(), [this](std::shared_ptr<const Statistics> statistics) {
        statistics_ = std::move(statistics);
        showTotals();
    });
}

void StatisticsView::showTotals() {
    if (tableName() == "groups" || !statistics_)
        return;
    std::shared_ptr<const FigureTable> table(statistics_, &statistics_->table(tableName()));
    if (table->name == "system") {
        table = std::make_shared<FigureTable>(turned(model_, *table));
    } else if (table->name == "functions") {
        const auto named = std::make_shared<FigureTable>(*table);
        nameFunctions(*named, *model_.functionNames());
        table = named;
    }
    const bool needsAllCpus = table->name == "files" && statistics_->scope.cpu != CpuId::None;
    table_->setTable(table, whyNoRows(table->lacks, needsAllCpus ? "Files are not counted by CPU."
                                                                 : "There are none in this range."));
    showBusiestRows();
}

Ticket StatisticsView::askGroups() {
    const auto take = [this](std::optional<FigureTable> groups, const QString& whyEmpty) {
        table_->setTable(std::make_shared<FigureTable>(std::move(groups).value_or(FigureTable{.name = "groups"})),
                         whyEmpty);
        showBusiestRows();
    };
    if (tableName() != "groups")
        return {};
    try {
        GroupQuery query{scope_->scope(), Grouping::parse(groupBy_->text().toStdString()), model_.filter().filter()};
        take({}, "Counting…");
        groupDoubts_ = requestSubjectDoubts(model_.scheduler(), query.grouping.subjects,
                                            [this](const std::vector<std::string>& doubts) {
                                                if (!doubts.empty())
                                                    Q_EMIT model_.notice(displayText(doubts.front()));
                                            });
        return requestEventGroups(model_.scheduler(), std::move(query), [take](std::optional<FigureTable> groups) {
            const QString whyEmpty = groups ? "No event matches in this range." : htmlText(tooManyGroups());
            take(std::move(groups), whyEmpty);
        });
    } catch (const InputError& error) {
        take({}, htmlText(error.what()));
        return {};
    }
}

Ticket StatisticsView::askUsage() {
    if (chartChoice_->currentIndex() == BusiestRows)
        return {};
    const bool isCpu = chartChoice_->currentIndex() == CpuUse;
    const auto legendLines =
        static_cast<std::size_t>(std::clamp(chart_->height() / (fontMetrics().height() * 3 / 2) - 1, 3, 10));
    const UsageQuery query{scope_->scope(), 100, legendLines - 1};
    return (isCpu ? requestCpuUsage : requestDiskUsage)(model_.scheduler(), query, [this, isCpu](Usage usage) {
        chart_->setContent(usageChart(model_, std::move(usage), isCpu ? UsageUnit::Cpus : UsageUnit::BytesPerSecond));
    });
}

void StatisticsView::showBusiestRows() {
    if (chartChoice_->currentIndex() != BusiestRows)
        return;
    const FigureTable& table = table_->table();
    const FigureColumn* column = table_->sortColumn();
    if (!isAmount(column))
        column = table.find(table.name == "cpus" ? "cpu_ns" : table.rankedBy);
    barRows_.clear();
    if (!isAmount(column))
        return chart_->setContent({.message = "This table has no amount to rank by."});
    barRows_ = table_->rows();
    std::erase_if(barRows_, [&](std::uint32_t row) { return column->numbers[row] <= 0; });
    std::stable_sort(barRows_.begin(), barRows_.end(),
                     [&](std::uint32_t row, std::uint32_t other) { return column->isLess(other, row); });
    barRows_.resize(std::min(barRows_.size(), mostBars));
    std::vector<RankedBar> bars;
    bars.reserve(barRows_.size());
    for (const std::uint32_t row : barRows_)
        bars.push_back({barLabel(model_, table, row), column->numbers[row]});
    chart_->setContent(rankingChart(std::move(bars), *column));
}

void StatisticsView::showInTimeline(std::uint32_t row) {
    const RowSubject subject = table_->table().subjects[row];
    const std::optional<RowKey> key = timelineRowOf(subject);
    if (!key)
        return;
    // Within the view where it can be, since moving that would change the figures.
    TimeRange place = overlap(model_.visibleRange(), scope_->scope().range);
    if (const ThreadRow* thread = model_.threadRow(subject.thread))
        place = overlap(place, {thread->birth.value_or(place.begin), thread->death.value_or(place.end)});
    if (place.end < place.begin)
        place = model_.visibleRange();
    const bool cursorFits = model_.cursor() && place.contains(model_.cursor()->time);
    model_.goTo({cursorFits ? model_.cursor()->time : place.begin + place.length() / 2, {}, key});
}

std::string StatisticsView::csv() const {
    if (statistics_ && tableName() == "system")
        return statistics_->table("system").csv(statistics_->table("system").ranking());
    return table_->table().csv(table_->rows());
}

} // namespace weft
