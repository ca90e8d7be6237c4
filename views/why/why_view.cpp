#include "views/why/why_view.hpp"

#include "core/analysis/why/cause_tables.hpp"
#include "views/analysis/analysis_links.hpp"
#include "views/common/advice.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"

#include <QApplication>
#include <QClipboard>
#include <QPointer>

namespace weft {

namespace {

constexpr std::size_t causesAtOnce = 15;
/// Of the causes that take this share or more, the threads that held the CPU are shown with the path.
constexpr double notableShare = 0.02;

/// The state whose colour stands for a reason.
RowState stateOf(Reason reason) {
    switch (reason) {
    case Reason::Running: return RowState::User;
    case Reason::WaitingForCpu: return RowState::Runnable;
    case Reason::Timer: return RowState::Stopped;
    case Reason::Disk: return RowState::Blocked;
    case Reason::Network: return RowState::SoftIrq;
    case Reason::Interrupt: return RowState::Irq;
    case Reason::Unknown: break;
    }
    return RowState::Unknown;
}

Duration timeInInversions(const Explanation& why) {
    Duration total{};
    for (const Cause& cause : why.causes)
        total += cause.isInversion ? cause.duration : Duration();
    return total;
}

QString shareBar(const QColor& colour, double share) {
    const int percent = std::clamp(static_cast<int>(share * 100), 1, 99);
    const QString cell = "<td width=%1% style='font-size:3px; %2'>&nbsp;</td>";
    return "<table width=100% cellspacing=0 cellpadding=0 style='margin-bottom:5px'><tr>" +
           cell.arg(QString::number(percent), "background-color:" + colour.name()) +
           cell.arg(QString::number(100 - percent), "") + "</tr></table>";
}

QString paragraph(const QString& html) {
    return "<table cellspacing=0 cellpadding=0 style='margin-top:5px'><tr><td>" + html + "</td></tr></table>";
}

} // namespace

WhyView::WhyView(TraceModel& model) : model_(model), request_(model.requests()) {
    setAccessibleName("Why");
    connect(&AnalysisLinks::of(model), &AnalysisLinks::whyRequested, this, &WhyView::ask);
    connect(&model, &TraceModel::axisChanged, this, &PageView::invalidate);
}

void WhyView::ask(const WhyQuery& query) {
    explanation_.reset();
    request_.start(requestExplanation(model_.scheduler(), query, [this](Explanation explanation) {
        explanation_ = std::move(explanation);
        causesShown_ = causesAtOnce;
        showPath();
        invalidate();
    }));
    invalidate();
    // The keys stay where they were, for the next case or slice.
    const QPointer<QWidget> focus = QApplication::focusWidget();
    Q_EMIT model_.viewRequested("why");
    if (focus)
        focus->setFocus();
}

void WhyView::showPath() {
    const Explanation& why = *explanation_;
    // A segment before the trace is not drawn, and brings its thread along with those of the path.
    std::vector<PathSegment> path;
    const auto gather = [&](const Participant& thread) {
        path.push_back({thread.id, {Timestamp::min(), Timestamp::min()}});
    };
    gather(why.thread);
    for (const Cause& cause : why.causes) {
        if (why.shareOf(cause) < notableShare)
            break;
        std::for_each(cause.chain.begin(), cause.chain.end(), gather);
        if (cause.holder && cause.holder->tid != 0)
            gather(*cause.holder);
    }
    for (const PathStep& step : why.path) {
        if (path.back().thread != step.thread || path.back().range.end != step.range.begin)
            path.push_back({step.thread, step.range});
        path.back().range.end = step.range.end;
    }
    model_.setPath(std::move(path));
    if (why.range.length() > Duration())
        model_.goToSpan(why.range, RowKey::of(why.thread.id));
}

QString WhyView::page() const {
    DetailsPage page(palette());
    if (!explanation_ && request_.busy()) {
        page.line(page.dim("Following the wakers…"));
    } else if (!explanation_) {
        page.line("Click a wait in the control flow, or select a range of a thread, and press Y.");
        page.line(page.dim("Weft follows the wakers back, through other threads, to what used the time."));
        page.line(link("latencies", "Start from the worst delays"));
    } else {
        const Explanation& why = *explanation_;
        page.heading(htmlText(why.thread.title) + ", " + durationText(why.range.length()));
        page.line(page.dim("From " + model_.timeText(why.range.begin) + " · ") + link("path", "Show the path") +
                  page.dim(" · ") + link("copy", "Copy"));
        if (const Duration inverted = timeInInversions(why); inverted > Duration())
            page.line(paragraph(page.warning("<b>Priority inversion</b> for " + durationText(inverted))));
        for (const std::string& sentence : why.summary)
            page.line(paragraph(htmlText(sentence)));
        if (why.causes.empty())
            page.line(page.dim("The trace shows nothing of this thread at that time."));
        writeCauses(page);
        if (why.pathIsSummary)
            page.line(
                page.dim("The path has too many steps to draw, so the shortest are merged. The causes are exact."));
        for (const Topic topic : why.lacks)
            page.line(paragraph(page.dim(recordingAdviceHtml(model_.summary(), {topic}))));
    }
    return page.html();
}

void WhyView::writeCauses(DetailsPage& page) const {
    const std::vector<Cause>& causes = explanation_->causes;
    if (!causes.empty())
        page.heading("Causes");
    if (explanation_->reasons.size() > 1)
        page.line(page.dim(htmlText(reasonsText(*explanation_))));
    for (std::size_t index = 0; index < std::min(causesShown_, causes.size()); ++index) {
        const Cause& cause = causes[index];
        const double share = explanation_->shareOf(cause);
        const QString amount =
            durationText(cause.duration) + QString(", %1%").arg(100 * share, 0, 'f', share < 0.1 ? 1 : 0);
        page.line(link(QString("cause:%1").arg(index), amount) + "&nbsp; " + htmlText(cause.sentence) +
                  (cause.isInversion ? page.warning(" (priority inversion)") : "") +
                  shareBar(page.theme().look(stateOf(cause.reason)).colour, share));
    }
    if (causes.size() > causesShown_)
        page.line(link("more", "Show more of the " + countText(causes.size())));
}

void WhyView::follow(const QStringList& link) {
    if (link.front() == "latencies")
        Q_EMIT model_.viewRequested("latencies");
    if (!explanation_)
        return;
    if (link.front() == "path") {
        showPath();
    } else if (link.front() == "copy") {
        const FigureTable causes = causeTable(*explanation_);
        QApplication::clipboard()->setText(QString::fromStdString(causes.csv(causes.ranking(), '\t')));
        Q_EMIT model_.notice("Copied the causes as a table.");
    } else if (link.front() == "more") {
        causesShown_ += 4 * causesAtOnce;
        invalidate();
    } else if (const std::size_t index = link.back().toUInt();
               link.front() == "cause" && index < explanation_->causes.size()) {
        const Cause& cause = explanation_->causes[index];
        model_.goToSpan(cause.longest, RowKey::of(cause.thread.id));
    }
}

} // namespace weft
