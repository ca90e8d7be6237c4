#include "views/analysis/scope_bar.hpp"

#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace weft {

ScopeBar::ScopeBar(TraceModel& model)
    : model_(model), range_(new QComboBox), cpu_(new QComboBox), threads_(new QToolButton) {
    range_->setObjectName("scope-range");
    range_->setAccessibleName("Range");
    range_->addItems({"Selection or view", "Visible range", "Whole trace"});
    cpu_->setObjectName("scope-cpu");
    cpu_->setAccessibleName("CPU");
    cpu_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    cpu_->addItem("All CPUs", raw(CpuId::None));
    threads_->setObjectName("scope-thread");
    threads_->setCheckable(true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{range_, cpu_, threads_})
        layout->addWidget(widget);

    connect(range_, &QComboBox::activated, this, [this] {
        noted_ = scope().range;
        Q_EMIT changed();
    });
    connect(cpu_, &QComboBox::activated, this, &ScopeBar::changed);
    connect(threads_, &QToolButton::clicked, this, [this](bool narrows) {
        chosen_.assign(narrows ? 1 : 0, model_.currentThread());
        labelThreads();
        Q_EMIT changed();
    });
    connect(&model, &TraceModel::visibleRangeChanged, this, &ScopeBar::noteRange);
    connect(&model, &TraceModel::selectionChanged, this, &ScopeBar::noteRange);
    connect(&model, &TraceModel::dataChanged, this, &ScopeBar::moved);
    connect(&model, &TraceModel::catalogChanged, this, &ScopeBar::listCpus);
    connect(&model, &TraceModel::inspectionChanged, this, [this] {
        // A new label lays out the whole window, which is too much for each click while nobody sees it.
        labelIsStale_ = visibleRegion().isEmpty();
        if (!labelIsStale_)
            labelThreads();
    });
    labelThreads();
}

void ScopeBar::paintEvent(QPaintEvent*) {
    if (std::exchange(labelIsStale_, false))
        labelThreads();
}

Scope ScopeBar::scope() const {
    Scope scope{.threads = chosen_, .cpu = CpuId{cpu_->currentData().toUInt()}};
    const int mode = range_->currentIndex();
    if (mode == Kept)
        scope.range = kept_;
    else if (mode == SelectionOrView && model_.selection())
        scope.range = *model_.selection();
    else if (mode != Whole && !model_.showsAll())
        scope.range = model_.visibleRange();
    return scope;
}

void ScopeBar::setScope(const Scope& scope) {
    if (scope.range != this->scope().range)
        keep(scope.range);
    chosen_ = scope.threads;
    cpu_->setCurrentIndex(std::max(cpu_->findData(raw(scope.cpu)), 0));
    labelThreads();
    Q_EMIT changed();
}

void ScopeBar::keepRange() {
    keep(scope().range);
}

void ScopeBar::keep(TimeRange range) {
    noted_ = range;
    if (range == Scope().range)
        return range_->setCurrentIndex(Whole);
    kept_ = range;
    if (range_->count() == Kept)
        range_->addItem({});
    range_->setItemText(Kept, "Kept: " + durationText(range.length()));
    range_->setItemData(Kept, model_.timeText(range.begin) + " to " + model_.timeText(range.end), Qt::ToolTipRole);
    range_->setCurrentIndex(Kept);
}

void ScopeBar::follow(TimeRange range) {
    if (range_->currentIndex() != View)
        range_->setCurrentIndex(SelectionOrView);
    model_.setSelection({});
    model_.showRange(range);
    noteRange();
}

void ScopeBar::noteRange() {
    if (const TimeRange range = scope().range; std::exchange(noted_, range) != range)
        Q_EMIT moved();
}

void ScopeBar::listCpus() {
    const RowCatalog& catalog = *model_.catalog();
    int place = 0;
    for (const ResourceRow& row : catalog.resources) {
        if (row.key.kind != RowKind::Cpu || cpu_->itemData(++place) == raw(row.cpu))
            continue;
        const std::string host = catalog.hosts.size() > 1 ? " of " + catalog.hosts[raw(row.host)] : "";
        cpu_->insertItem(place, displayText(row.title + host), raw(row.cpu));
    }
    labelThreads();
}

void ScopeBar::labelThreads() {
    const ThreadRow* thread = model_.threadRow(chosen_.empty() ? model_.currentThread() : chosen_.front());
    const QString title = thread ? threadTitle(thread->name, thread->tid) : "one thread";
    const QString more = chosen_.size() > 1 ? " and " + countText(chosen_.size() - 1) + " more" : "";
    threads_->setText(menuText(chosen_.empty() ? "Narrow to " + title : "Only " + title + more + "  ×"));
    threads_->setChecked(!chosen_.empty());
    threads_->setEnabled(thread || !chosen_.empty());
    threads_->setToolTip(chosen_.empty() ? "Keep only the thread that is current in the timeline"
                                         : "Back to all threads");
}

} // namespace weft
