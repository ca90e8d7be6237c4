#include "app/window/reading_status.hpp"

#include "views/common/html.hpp"
#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace weft {

ReadingStatus::ReadingStatus(TraceModel& model)
    : model_(model), text_(new QLabel), progress_(new QProgressBar), stop_(new QToolButton) {
    text_->setTextFormat(Qt::RichText);
    progress_->setRange(0, 100);
    progress_->setFixedSize(180, fontMetrics().height() + 2);
    stop_->setObjectName("stop-reading");
    stop_->setIcon(icon("stop"));
    stop_->setAutoRaise(true);
    stop_->setFixedSize(progress_->height(), progress_->height());
    stop_->setToolTip("Stop reading, and keep what has been read");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addStretch();
    layout->addWidget(text_);
    layout->addWidget(progress_);
    layout->addWidget(stop_);

    connect(stop_, &QToolButton::clicked, this, [this] { model_.scheduler().stopReading(); });
    connect(text_, &QLabel::linkActivated, &model, &TraceModel::viewRequested);
    connect(&model, &TraceModel::statusChanged, this, &ReadingStatus::refresh);
    connect(&model, &TraceModel::summaryChanged, this, &ReadingStatus::refresh);
    refresh();
}

void ReadingStatus::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

void ReadingStatus::refresh() {
    const TraceStatus& status = model_.status();
    const DetailsPage style(palette());
    const auto warning = [&style](const QString& text) { return link("properties", style.warning(text)); };
    QStringList parts;
    if (status.phase == Phase::Stopped)
        parts << warning("Reading was stopped");
    if (!status.problems.empty())
        parts << warning(countText(status.problems.size(), "problem", "problems"));
    if (const std::uint64_t lost = model_.summary().lostEvents.value_or(0); lost > 0)
        parts << warning(countText(lost, "event lost", "events lost"));
    parts << countText(status.events, "event", "events");
    if (status.read && !model_.isReading())
        parts << durationText(status.read->length());
    text_->setText(parts.join(style.dim(" &nbsp;·&nbsp; ")));
    progress_->setValue(static_cast<int>(status.progress * 100));
    progress_->setVisible(model_.isReading());
    stop_->setVisible(model_.isReading());
}

} // namespace weft
