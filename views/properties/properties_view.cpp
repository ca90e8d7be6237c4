#include "views/properties/properties_view.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "views/common/advice.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"

namespace weft {

namespace {

void describeTrace(DetailsPage& page, const TraceProperties& trace) {
    constexpr std::size_t mostStreams = 256;
    const auto known = [&page](const std::string& text) { return text.empty() ? page.unknown() : htmlText(text); };
    page.heading(trace.isKernelTrace ? "Kernel trace" : "User-space trace");
    page.row("Path", htmlText(trace.path));
    page.row("Host", known(trace.host));
    page.row("Kernel", known(trace.kernel));
    page.row("Architecture", known(trace.architecture));
    page.row("Tracer", known(trace.tracer));
    page.row("Format", known(trace.format));
    page.row("Streams", countText(trace.streams.size()));
    for (std::size_t i = 0; i < std::min(trace.streams.size(), mostStreams); ++i) {
        const StreamSummary& stream = trace.streams[i];
        QString text =
            countText(stream.events, "event", "events") + page.dim(", " + htmlText(formatBytes(stream.bytes)));
        if (stream.lostEvents > 0)
            text += ", " + page.warning(countText(stream.lostEvents) + " lost");
        page.row("  " + displayText(std::filesystem::path(stream.path).filename().string()), text);
    }
}

} // namespace

PropertiesView::PropertiesView(TraceModel& model) : model_(model) {
    setAccessibleName("Properties");
    connect(&model, &TraceModel::summaryChanged, this, &PageView::invalidate);
    connect(&model, &TraceModel::functionNamesChanged, this, &PageView::invalidate);
}

QString PropertiesView::page() const {
    constexpr std::size_t mostProblems = 100;
    const TraceSummary& summary = model_.summary();
    DetailsPage page(palette());
    page.heading(model_.status().phase == Phase::Complete ? "Summary" : "Summary of the part that was read");
    page.row("Events", countText(summary.events));
    page.row("Lost events", !summary.lostEvents       ? page.unknown()
                            : summary.lostEvents == 0 ? "none"
                                                      : page.warning(countText(*summary.lostEvents)));
    if (summary.range) {
        const auto format = model_.status().clockIsWallTime ? formatDateAndClock : formatSeconds;
        page.row("First event", htmlText(format(summary.range->begin)));
        page.row("Last event", htmlText(format(summary.range->end)));
        page.row("Duration", durationText(summary.range->length()));
    }
    if (!summary.problems.empty())
        page.heading(page.warning(countText(summary.problems.size(), "problem", "problems")));
    for (std::size_t i = 0; i < std::min(summary.problems.size(), mostProblems); ++i)
        page.line(htmlText(summary.problems[i]));
    for (const TraceProperties& trace : summary.traces)
        describeTrace(page, trace);
    if (!model_.functionNames()->binaries.empty())
        page.heading("Symbols");
    for (const TracedBinary& binary : model_.functionNames()->binaries)
        page.line(htmlText(binary.path) + "<br>" +
                  page.dim(htmlText(binary.symbolFile.empty() ? binary.problem : binary.symbolFile.string())));
    if (!summary.recorded.all() && !model_.isReading())
        page.heading("Not recorded");
    for (std::size_t topic = 0; topic < topicCount && !model_.isReading(); ++topic) {
        if (const RecordingAdvice advice = recordingAdvice(idAt<Topic>(topic)); !summary.recorded[topic])
            page.line(htmlText(advice.subject) + "<br>" + page.dim(commandHtml(advice.command)));
    }
    return page.html();
}

} // namespace weft
