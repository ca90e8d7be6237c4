#include "app/window/exports.hpp"

#include "app/window/file_dialogs.hpp"
#include "app/window/trace_tab.hpp"
#include "core/export/event_export.hpp"
#include "views/common/text.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QFileInfo>
#include <QProgressDialog>
#include <QSaveFile>

namespace weft {

namespace {

/// Owns a running export, and shows itself if that takes a while. Unless it ends well, no file is written.
class ExportProgress : public QProgressDialog {
public:
    ExportProgress(QWidget& parent, TraceModel& model, const std::shared_ptr<QSaveFile>& file, EventExport query)
        : QProgressDialog("Exporting events…", "Cancel", 0, 100, &parent), request_(model.requests()) {
        setWindowTitle("Export");
        setMinimumDuration(500);
        setAutoReset(false);
        setValue(0);
        connect(this, &QProgressDialog::canceled, this, [this] {
            request_.cancel();
            deleteLater();
        });
        query.write = [file](std::string_view lines) { return file->write(lines.data(), std::ssize(lines)) >= 0; };
        query.onProgress = [this](double share) { setValue(static_cast<int>(share * 100)); };
        request_.start(requestEventExport(model.scheduler(), std::move(query),
                                          [this, &model, file](std::uint64_t count) {
                                              if (file->commit())
                                                  Q_EMIT model.notice("Saved " + countText(count, "event", "events") +
                                                                      " to " + file->fileName() + '.');
                                              else
                                                  Q_EMIT model.problem("Could not write " + file->fileName() + ": " +
                                                                       file->errorString() + '.');
                                              deleteLater();
                                          }),
                       [this, &model, file](const std::string& sentence) {
                           Q_EMIT model.problem("Could not write " + file->fileName() + ". " + displayText(sentence));
                           request_.cancel();
                           deleteLater();
                       });
    }

private:
    Request request_;
};

} // namespace

void exportTimeline(TraceTab& tab) {
    auto* timeline = tab.view<TimelinePanel>();
    askWhereToSave(*timeline, "Export Timeline", "timeline", {"PNG picture (*.png)", "SVG drawing (*.svg)"},
                   [&tab, timeline](const QString& path) {
                       if (timeline->exportPicture(path))
                           Q_EMIT tab.model.notice("Saved " + path + '.');
                       else
                           Q_EMIT tab.model.problem("Could not write " + path + '.');
                   });
}

void exportEvents(TraceTab& tab) {
    TraceModel& model = tab.model;
    QWidget& parent = *tab.view<TimelinePanel>();
    EventExport query{.range = model.selection().value_or(model.visibleRange()), .filter = model.filter().filter()};
    if (model.isReading() && query.range.end > model.status().read->end) {
        Q_EMIT model.notice("That range has not been read to its end yet.");
        return;
    }
    const QString title = QString("Export %1 Events of %2")
                              .arg(query.filter.matchesAll() ? "All" : "the Matching")
                              .arg(model.selection()  ? "the Selection"
                                   : model.showsAll() ? "the Trace"
                                                      : "the Visible Range");
    askWhereToSave(parent, title, "events", {"CSV table (*.csv)", "JSON, one event a line (*.json)"},
                   [&model, &parent, query](const QString& path) mutable {
                       const bool isJson = QFileInfo(path).suffix().contains("json", Qt::CaseInsensitive);
                       query.format = isJson ? OutputFormat::Json : OutputFormat::Csv;
                       const auto file = std::make_shared<QSaveFile>(path);
                       if (file->open(QIODevice::WriteOnly))
                           new ExportProgress(parent, model, file, query);
                       else
                           Q_EMIT model.problem("Could not write " + path + ": " + file->errorString() + '.');
                   });
}

} // namespace weft
