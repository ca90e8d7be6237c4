#include "app/window/launch.hpp"

#include "app/window/main_window.hpp"
#include "core/base/errors.hpp"
#include "core/base/time_text.hpp"
#include "views/common/text.hpp"

namespace weft {

namespace {

std::optional<Timestamp> timeOption(const char* name, const std::string& text, TimeRange trace) {
    try {
        return text.empty() ? std::nullopt : std::optional(parseTime(text, trace));
    } catch (const InputError& error) {
        throw InputError(std::string(name) + ": " + error.what());
    }
}

} // namespace

Launch::Launch(MainWindow& window, LaunchOptions options) : window_(window), options_(std::move(options)) {
    connect(&screenshotTimer_, &QTimer::timeout, this, &Launch::saveScreenshotIfDrawn);
    connect(this, &Launch::finished, &screenshotTimer_, &QTimer::stop);
    QTimer::singleShot(0, this, &Launch::start);
}

void Launch::start() {
    if (!options_.screenshot.empty()) {
        screenshotTimer_.start(10);
        connect(&window_, &MainWindow::openFailed, this,
                [this](const QString& sentence) { Q_EMIT finished(NothingRead, sentence); });
    }
    if (!options_.traces.empty())
        guarded([this] { openTraces(); });
    if (!options_.view.empty() && !window_.showView(QString::fromStdString(options_.view)))
        Q_EMIT finished(WrongCall, "--view: There is no view named " + displayText(options_.view) + '.');
}

void Launch::guarded(const std::function<void()>& step) {
    try {
        step();
    } catch (const FilterError& error) {
        Q_EMIT finished(WrongCall, "--filter: " + displayText(error.what()));
    } catch (const InputError& error) {
        Q_EMIT finished(WrongCall, displayText(error.what()));
    }
}

void Launch::openTraces() {
    const Filter filter = Filter::parse(options_.filter);
    TraceTab& tab = window_.open(options_.traces);
    // A screenshot shows what was asked for, whatever was done before, and leaves the user's view as it was.
    if (!options_.screenshot.empty())
        tab.keeper.reset();
    model_ = &tab.model;
    model_->filter().set(filter);
    connect(&model_->filter(), &EventFilter::doubted, this, [this] {
        if (model_->filter().filter().text() == options_.filter)
            for (const FilterDoubt& doubt : model_->filter().doubts())
                Q_EMIT warned("--filter: " + displayText(doubt.message));
    });
    connect(model_, &TraceModel::dataChanged, this, [this] {
        if (model_->hasEvents())
            guarded([this] { applyTimes(*model_); });
        if (!model_->isReading())
            model_->disconnect(this);
    });
}

void Launch::applyTimes(TraceModel& model) {
    const TimeRange all = model.extent();
    const std::optional<Timestamp> begin = timeOption("--begin", options_.begin, all);
    const std::optional<Timestamp> end = timeOption("--end", options_.end, all);
    const std::optional<Timestamp> at = timeOption("--at", options_.at, all);
    if (begin && end && *end < *begin)
        throw InputError("--end lies before --begin.");
    // Only the end of the reading tells what lies outside the trace, and the view is then set again.
    for (const auto& [option, text] :
         {std::pair("--begin ", options_.begin), {"--end ", options_.end}, {"--at ", options_.at}})
        if (const auto outside = text.empty() || model.isReading() ? std::nullopt : explainOutside(text, all)) {
            warn(option + displayText(*outside));
            timesAreApplied_ = false;
        }
    if (std::exchange(timesAreApplied_, true))
        return;
    if (at)
        model.setCursor({model.isReading() ? *at : std::clamp(*at, all.begin, all.end)});
    const TimeRange range{begin.value_or(all.begin), end.value_or(all.end)};
    const bool showsNothing = range.end < all.begin || (!model.isReading() && range.begin > all.end);
    if (begin || end)
        model.showRange(showsNothing ? all : range);
}

void Launch::warn(const QString& sentence) {
    Q_EMIT model_->notice(sentence);
    Q_EMIT warned(sentence);
}

void Launch::saveScreenshotIfDrawn() {
    // Laying out the window can still give a view more rows to ask for.
    // And only the picture tells that a fade has ended, such as that of a field's clear button.
    const QImage picture = !model_ || model_->settled() ? window_.grab().toImage() : QImage();
    quietChecks_ = std::exchange(lastPicture_, picture) == picture && !picture.isNull() ? quietChecks_ + 1 : 0;
    if (quietChecks_ < 4)
        return;
    const QString path = fromPath(options_.screenshot);
    QString failure = model_ ? displayText(model_->failure()) : QString();
    if (!picture.save(path, "PNG"))
        failure = "Could not write " + path + '.';
    Q_EMIT finished(failure.isEmpty() ? Done : NothingRead, failure);
}

} // namespace weft
