#include "views/time_graph/slice_tooltip.hpp"

#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/model/trace_model.hpp"

namespace weft {

namespace {

const char* labelCaption(RowState state) {
    switch (state) {
    case RowState::Busy:
    case RowState::Idle: return "Thread";
    case RowState::Call: return "Function";
    case RowState::Level: return "Level";
    case RowState::Irq:
    case RowState::SoftIrq:
    case RowState::Pending:
    case RowState::Trap: return "Handler";
    case RowState::Reading:
    case RowState::Writing:
    case RowState::ReadingAndWriting:
    case RowState::OtherIo: return "In flight";
    default: return "In";
    }
}

} // namespace

QString sliceDuration(const TraceModel& model, const Slice& slice) {
    const TimeRange known = model.withinTrace(slice.range);
    const bool isCut = known.begin == model.extent().begin || known.end == model.extent().end;
    return (isCut ? "at least " : "") + durationText(known.length());
}

void describeSlice(DetailsPage& page, const TraceModel& model, const Slice& slice) {
    if (slice.state != RowState::Call)
        page.row("State", page.swatch(page.theme().fill(slice.state, slice.value)) + htmlText(titleOf(slice.state)));
    if (!slice.label.empty())
        page.row(labelCaption(slice.state), htmlText(model.labelOf(slice)));
    page.row("Start", model.timeText(model.withinTrace(slice.range).begin));
    page.row("Duration", sliceDuration(model, slice));
}

QString resourceTitle(const RowCatalog& catalog, RowKey row) {
    const auto found = std::find_if(catalog.resources.begin(), catalog.resources.end(),
                                    [row](const ResourceRow& resource) { return resource.key == row; });
    return found == catalog.resources.end() ? QString() : displayText(found->title);
}

QString SliceTooltip::html(const TraceModel& model, const std::optional<Slice>& slice, const std::vector<Gap>& gaps,
                           const QPalette& palette) const {
    DetailsPage page(palette);
    page.heading(row.title.toHtmlEscaped() + ' ' + page.dim(row.detail.toHtmlEscaped()));
    if (slice && slice->state != RowState::Absent)
        describeSlice(page, model, *slice);
    else
        page.row("Time", model.timeText(time));
    for (const RowState state : {RowState::Lost, RowState::Uncovered}) {
        QStringList cpus;
        for (const Gap& gap : gaps) {
            const bool matters = cpu == CpuId::None || gap.cpu == cpu || gap.cpu == CpuId::None;
            if (matters && gap.state == state && gap.range.contains(time))
                cpus << (gap.cpu == CpuId::None ? "a stream" : resourceTitle(*model.catalog(), RowKey::of(gap.cpu)));
        }
        constexpr qsizetype mostNamed = 4;
        if (!cpus.isEmpty())
            page.row(displayText(titleOf(state)),
                     cpus.size() > mostNamed ? QString("%1 CPUs").arg(cpus.size()) : cpus.join(", ").toHtmlEscaped());
    }
    if (log)
        page.row("Logged",
                 htmlText(log->text) + (log->count > 1 ? page.dim(" and " + countText(log->count - 1) + " more") : ""));
    return "<div style='white-space:pre'>" + page.compactHtml() + "</div>";
}

} // namespace weft
