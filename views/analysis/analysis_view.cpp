#include "views/analysis/analysis_view.hpp"

#include "views/common/advice.hpp"

#include <QBoxLayout>
#include <QSplitter>
#include <QToolButton>

namespace weft {

using namespace std::chrono_literals;

AnalysisView::AnalysisView(TraceModel& model)
    : model_(model), scope_(new ScopeBar(model)), table_(new FigureView(model)), layout_(new QVBoxLayout(this)),
      splitter_(new QSplitter) {
    layout_->setContentsMargins({});
    layout_->setSpacing(0);
    // Its bar must not keep the window from being narrow.
    layout_->setSizeConstraint(QLayout::SetNoConstraint);
    setMinimumSize(200, 80);
    layout_->addWidget(splitter_, 1);
    splitter_->addWidget(table_);
    setProperty("wantedHeight", fontMetrics().height() * 19);
    setFocusProxy(table_);
    connect(scope_, &ScopeBar::changed, this, &AnalysisView::askAgain);
    connect(scope_, &ScopeBar::moved, this, [this] {
        // Sums must neither slow a zoom down nor hold up the reading of the trace.
        for (const auto& request : requests_) {
            if (model_.isReading())
                request->refresh(isStale_ ? 0ms : 700ms);
            else
                request->restart(isStale_ ? 0ms : 90ms);
        }
    });
}

void AnalysisView::fillBar(std::initializer_list<QWidget*> before, std::initializer_list<QWidget*> after,
                           const QString& exportCommand) {
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 3, 4, 3);
    bar->setSpacing(4);
    for (QWidget* widget : before)
        bar->addWidget(widget);
    bar->addWidget(scope_);
    bar->addStretch();
    for (QWidget* widget : after)
        bar->addWidget(widget);
    auto* button = new QToolButton;
    button->setText("Export…");
    button->setObjectName(exportCommand + "-button");
    connect(button, &QToolButton::clicked, this,
            [this, exportCommand] { Q_EMIT model_.commandRequested(exportCommand); });
    bar->addWidget(button);
    layout_->insertLayout(0, bar);
}

Refresher& AnalysisView::keepAsking(std::function<Ticket()> ask) {
    return *requests_.emplace_back(std::make_unique<Refresher>(model_.requests(), [this, ask = std::move(ask)] {
        isStale_ = visibleRegion().isEmpty() || !model_.hasEvents();
        return isStale_ ? Ticket() : ask();
    }));
}

void AnalysisView::askAgain() {
    for (const auto& request : requests_)
        request->restart();
}

QString AnalysisView::whyNoRows(std::optional<Topic> lacks, const QString& otherwise) const {
    const QString advice = lacks ? recordingAdviceHtml(model_.summary(), {*lacks}) : QString();
    return advice.isEmpty() ? otherwise : advice;
}

void AnalysisView::paintEvent(QPaintEvent*) {
    // A dock behind another tab is not hidden but moved aside, so only painting tells that it has come to the front.
    if (model_.hasEvents() && std::exchange(isStale_, false))
        askAgain();
}

std::optional<RowKey> timelineRowOf(RowSubject subject) {
    if (subject.thread != ThreadId::None)
        return RowKey::of(subject.thread);
    return subject.cpu == CpuId::None ? std::nullopt : std::optional(RowKey::of(subject.cpu));
}

} // namespace weft
