#include "views/time_panel/banner.hpp"

#include "views/common/advice.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"
#include "views/time_graph/row_provider.hpp"

#include <QPainter>

namespace weft {

Banner::Banner(TraceModel& model, const RowProvider& threads) : model_(model), threads_(threads) {
    setObjectName("timeline-warning");
    setTextFormat(Qt::RichText);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse);
    setWordWrap(true);
    setMargin(5);
    // A long path must not widen the window.
    setMinimumWidth(1);
    hide();
    connect(this, &QLabel::linkActivated, &model, &TraceModel::viewRequested);
    connect(&model, &TraceModel::summaryChanged, this, &Banner::refresh);
    connect(&model.requests(), &RequestTracker::failuresChanged, this, &Banner::refresh, Qt::QueuedConnection);
    connect(&threads, &RowProvider::rowsChanged, this, &Banner::refresh);
}

void Banner::refresh() {
    QStringList lines;
    if (const std::vector<std::string>& problems = model_.summary().problems; !problems.empty()) {
        lines << "<b>Not all could be read.</b> " + htmlText(problems.front());
        if (problems.size() > 1)
            lines.back() += ' ' + link("properties", "List all " + countText(problems.size()) + " problems");
    }
    if (const std::string& limit = model_.status().limit; !limit.empty())
        lines << htmlText(limit);
    if (const std::string failure = model_.sharedFailure(); !failure.empty())
        lines << "<b>Not all is shown.</b> " + htmlText(failure);
    // Without rows, the control flow itself says what is missing.
    const QString advice = recordingAdviceHtml(model_.summary(), {Topic::Switches}).replace("<br>", " ");
    if (!advice.isEmpty() && !threads_.list().rows.empty() && !model_.isReading())
        lines << "<b>Thread states are unknown.</b> " + advice;
    setText(lines.join("<br>"));
    setVisible(!lines.isEmpty());
}

void Banner::paintEvent(QPaintEvent* event) {
    QPainter(this).fillRect(rect(), withAlpha(Theme(palette()).look(RowState::Runnable).colour, 60));
    QLabel::paintEvent(event);
}

} // namespace weft
