#include "views/inspector/inspector.hpp"

#include "views/common/html.hpp"
#include "views/inspector/inspection_page.hpp"

namespace weft {

Inspector::Inspector(TraceModel& model) : model_(model), filesRequest_(model.requests()) {
    setAccessibleName("Inspector");
    connect(&model, &TraceModel::inspectionChanged, this, [this] {
        filesRequest_.cancel();
        files_.reset();
        invalidate();
    });
    connect(&model, &TraceModel::axisChanged, this, &PageView::invalidate);
    connect(&model, &TraceModel::functionNamesChanged, this, &PageView::invalidate);
}

QString Inspector::page() const {
    if (model_.inspection())
        return inspectionPage(model_, *model_.inspection(), palette(), files_ ? *files_ : model_.inspection()->files);
    DetailsPage hints(palette());
    if (model_.cursor()) {
        hints.line(hints.dim("This part of the trace has not been read yet."));
        return hints.html();
    }
    hints.line("Click a bar or an event to see its thread's state at that moment.");
    hints.heading("Getting around");
    hints.row("W, S", "Zoom at the pointer, also Ctrl+wheel");
    hints.row("A, D", "Pan, also Shift+drag");
    hints.row("Drag, F", "Select a range and zoom to it");
    hints.row("Home", "Show the whole trace");
    hints.row("?", link("command:keys", "List all keys"));
    return hints.html();
}

void Inspector::showFiles(std::size_t skipped) {
    OpenFilesQuery query = model_.inspection()->files.query;
    query.skipped = skipped;
    query.most = filesPerPage;
    filesRequest_.start(requestOpenFiles(model_.scheduler(), query, [this](OpenFiles files) {
        files_ = std::move(files);
        invalidate();
    }));
}

void Inspector::follow(const QStringList& link) {
    const QString& kind = link.front();
    const Timestamp time = timestampFromNs(link.back().toLongLong());
    if (kind == "command") {
        Q_EMIT model_.commandRequested(link.back());
    } else if (kind == "files" && model_.inspection()) {
        showFiles(link.back().toULongLong());
    } else if (kind == "time") {
        model_.goTo({time, {}, model_.currentRow()});
    } else if (kind == "event") {
        model_.goTo({time, Position{link[1].toULongLong()}, model_.currentRow()});
    } else if (kind == "thread" && model_.cursor()) {
        Cursor cursor = *model_.cursor();
        cursor.row = RowKey::of(ThreadId{link.back().toUInt()});
        model_.goTo(cursor);
    }
}

} // namespace weft
