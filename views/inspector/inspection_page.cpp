#include "views/inspector/inspection_page.hpp"

#include "core/analysis/why/why.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/time_graph/slice_tooltip.hpp"

#include "core/base/text.hpp"
#include "core/wording/display_template.hpp"
#include "views/model/library.hpp"

namespace weft {

namespace {

const char* statusTitle(const ThreadState& thread) {
    switch (thread.status) {
    case Status::Running: return "Running";
    case Status::Runnable: return "Waiting for a CPU";
    case Status::Sleeping: return "Sleeping";
    case Status::Blocked: return thread.waitsForIo ? "Blocked on I/O" : "Blocked (uninterruptible)";
    case Status::Stopped: return "Stopped";
    case Status::Forked: return "Just created";
    case Status::Exiting: return "Exiting";
    case Status::Zombie: return "Zombie";
    case Status::Unknown: break;
    }
    return "Unknown";
}

class InspectionWriter {
public:
    InspectionWriter(const TraceModel& model, const Inspection& inspection, const QPalette& palette)
        : model_(model), inspection_(inspection), page_(palette) {}

    QString write(const OpenFiles& files) {
        const bool eventWasChosen = model_.cursor() && model_.cursor()->event;
        const std::optional<RowKey> row = model_.currentRow();
        const bool isResource = row && threadOf(*row) == ThreadId::None;
        if (eventWasChosen)
            writeEvent("");
        if (isResource)
            writeSlice(resourceTitle(*model_.catalog(), *row));
        else if (row && row->kind == RowKind::UserCalls)
            writeSlice("Function call");
        if (inspection_.thread)
            writeThread(*inspection_.thread, row && row->kind == RowKind::Thread);
        else if (const ThreadRow* thread = model_.threadRow(model_.currentThread()))
            writeAbsentThread(*thread);
        if (inspection_.call)
            writeCall(*inspection_.call);
        if (inspection_.cpu && (isResource || !inspection_.thread))
            writeCpu(*inspection_.cpu);
        if (inspection_.disk)
            writeDisk(*inspection_.disk);
        if (!eventWasChosen)
            writeEvent("Last event: ");
        if (inspection_.thread) {
            writeIdentity(*inspection_.thread);
            writeFiles(files);
        }
        return page_.html();
    }

private:
    QString timeLink(Timestamp time) const { return link(QString("time:%1").arg(toNs(time)), model_.timeText(time)); }

    static QString eventLink(const EventRecord& event, const QString& html) {
        return link(QString("event:%1:%2").arg(raw(event.position)).arg(toNs(event.time)), html);
    }

    static QString threadLink(ThreadId thread, const QString& title) {
        const QString html = title.toHtmlEscaped();
        return thread == ThreadId::None ? html : link(QString("thread:%1").arg(raw(thread)), html);
    }

    QString numberOrUnknown(std::optional<Tid> number) const {
        return number ? QString::number(*number) : page_.unknown();
    }

    void writeFields(const EventRecord& event, FieldScope scope) {
        constexpr std::size_t longestValue = 4000;
        for (const FieldRecord& field : event.fields) {
            if (field.scope == scope)
                page_.row(displayText(field.name), htmlText(std::string_view(field.text).substr(0, longestValue)) +
                                                       (field.text.size() > longestValue ? "…" : ""));
        }
    }

    void writeEvent(const QString& prefix) {
        if (!inspection_.event)
            return;
        const EventRecord& event = *inspection_.event;
        page_.heading(prefix + htmlText(event.name));
        page_.row("Time", eventLink(event, model_.timeText(event.time)) +
                              (event.cpu ? page_.dim(QString(" on CPU&nbsp;%1").arg(*event.cpu)) : ""));
        if (const std::string* pattern = Library::instance().templateFor(event.name))
            page_.line(htmlText(applyTemplate(*pattern, event)));
        writeFields(event, FieldScope::Payload);
        writeFields(event, FieldScope::Context);
    }

    void writeSlice(const QString& title) {
        page_.heading(title.toHtmlEscaped());
        if (inspection_.slice && inspection_.slice->state != RowState::Absent) {
            describeSlice(page_, model_, *inspection_.slice);
            if (inspection_.slice->state == RowState::Call &&
                !model_.functionNames()->names.contains(inspection_.slice->label))
                page_.row("", link("command:locate-program", "Locate the program for its name…"));
            writeNextSteps();
        } else {
            page_.line(page_.dim("Nothing is going on here at this time."));
        }
    }

    void writeNextSteps() {
        QStringList steps{link("command:zoom-to-slice", "Zoom to this state")};
        if (model_.currentRow() == RowKey::of(model_.currentThread()))
            steps.prepend(link("command:why", "Why?"));
        page_.row("", steps.join(page_.dim(" · ")));
    }

    void writeAbsentThread(const ThreadRow& thread) {
        page_.heading(threadTitle(thread.name, thread.tid).toHtmlEscaped());
        if (thread.birth && *thread.birth > inspection_.time)
            page_.line("It is not created until " + timeLink(*thread.birth) + '.');
        else if (thread.death && *thread.death <= inspection_.time)
            page_.line("It ended at " + timeLink(*thread.death) + '.');
        else
            page_.line(page_.dim("The trace tells nothing of it at this time."));
    }

    void writeThread(const ThreadState& thread, bool withSlice) {
        page_.heading(threadTitle(thread.name, thread.tid).toHtmlEscaped());
        const auto& slice = inspection_.slice;
        withSlice = withSlice && slice && slice->state != RowState::Absent;
        QString status = statusTitle(thread);
        if (thread.cpu) {
            const bool isRunning = thread.status == Status::Running || thread.status == Status::Exiting;
            const QString cpu = QString("on CPU&nbsp;%1").arg(*thread.cpu);
            status += isRunning ? ' ' + cpu : page_.dim(", last " + cpu);
        }
        page_.row("Status", status);
        page_.row("Since", timeLink(thread.since) +
                               page_.dim(" (" + durationText(inspection_.time - thread.since).replace(' ', "&nbsp;") +
                                         "&nbsp;ago)"));
        writeStack(thread.stack);
        if (const auto& wakeup = inspection_.wakeup) {
            const bool isAhead = wakeup->runnable > inspection_.time;
            const QString waker = wakeup->wakerTitle.empty()
                                      ? page_.unknown()
                                      : link("command:go-to-waker", htmlText(wakeup->wakerTitle));
            const QString when = durationText(abs(wakeup->runnable - inspection_.time)).replace(' ', "&nbsp;");
            page_.row("Woken by", waker + page_.dim(" (" + when + (isAhead ? "&nbsp;later)" : "&nbsp;ago)")));
        }
        if (withSlice) {
            page_.row("State", page_.swatch(page_.theme().look(slice->state).colour) + htmlText(titleOf(slice->state)) +
                                   page_.dim(" for ") + sliceDuration(model_, *slice).replace(' ', "&nbsp;"));
            writeNextSteps();
        }
    }

    void writeStack(const std::vector<FrameState>& stack) {
        for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
            QString text = htmlText(nameOf(frame->mode));
            if (!frame->name.empty())
                text += " <b>" + htmlText(frame->name) + "</b>";
            QStringList notes;
            if (frame->entered && frame + 1 != stack.rend())
                notes << "for " + durationText(inspection_.time - *frame->entered);
            if (frame->cpuTime > Duration::zero() &&
                (!frame->entered || frame->cpuTime != inspection_.time - *frame->entered))
                notes << durationText(frame->cpuTime) + " on CPU";
            if (!notes.isEmpty())
                text += page_.dim(" (" + notes.replaceInStrings(" ", "&nbsp;").join(", ") + ')');
            page_.row(frame == stack.rbegin() ? "Mode" : "  within", text);
        }
    }

    void writeCall(const CallDetails& call) {
        page_.heading("System call " + htmlText(call.name));
        page_.row("Entered", call.entry ? eventLink(*call.entry, model_.timeText(call.entry->time))
                                        : page_.dim("not in the trace"));
        const auto writeOnce = [this](const std::optional<EventRecord>& event) {
            const bool isAbove = model_.cursor() && event && model_.cursor()->event == event->position;
            if (event && !isAbove)
                writeFields(*event, FieldScope::Payload);
        };
        writeOnce(call.entry);
        if (!call.exit) {
            page_.row("Returned", page_.dim("not in this trace"));
            return;
        }
        page_.row("Returned",
                  eventLink(*call.exit, call.entry ? "after " + durationText(call.exit->time - call.entry->time)
                                                   : model_.timeText(call.exit->time)));
        writeOnce(call.exit);
    }

    void writeIdentity(const ThreadState& thread) {
        page_.heading("Thread");
        page_.row("TID", QString::number(thread.tid));
        page_.row("Process", numberOrUnknown(thread.pid));
        page_.row("Parent", thread.ppid ? threadLink(thread.parent, threadTitle(thread.parentName, *thread.ppid))
                                        : page_.unknown());
        page_.row("Type", thread.kind == ThreadKind::Unknown ? page_.unknown() : htmlText(nameOf(thread.kind)));
        page_.row("Priority", thread.priority ? htmlText(priorityText(*thread.priority)) +
                                                    page_.dim(QString(" (%1 in the kernel)").arg(*thread.priority))
                                              : page_.unknown());
        if (model_.catalog()->hosts.size() > 1)
            page_.row("Host", htmlText(thread.host));
        if (thread.pidNamespace) {
            page_.row("PID namespace", QString::number(*thread.pidNamespace));
        }
        if (thread.vtid && thread.vtid != thread.tid) {
            page_.row("TID there", numberOrUnknown(thread.vtid));
            page_.row("Process there", numberOrUnknown(thread.vpid));
        }
        if (!thread.brand.empty())
            page_.row("Brand", htmlText(thread.brand));
        page_.row("Created", thread.birth ? timeLink(*thread.birth) : page_.dim("not in the trace"));
        if (thread.death)
            page_.row("Ended", timeLink(*thread.death));
        if (thread.nameCount < 2)
            return;
        for (std::size_t i = 0; i < thread.names.size(); ++i)
            page_.row(i == 0 ? "Names" : "",
                      htmlText(thread.names[i].second) + page_.dim(" from ") + timeLink(thread.names[i].first));
        if (thread.nameCount > thread.names.size())
            page_.row("", page_.dim("and " + countText(thread.nameCount - thread.names.size()) + " at other times"));
    }

    void writeFiles(const OpenFiles& files) {
        if (files.count == 0)
            return;
        page_.heading("Open files");
        for (const OpenFile& file : files.listed)
            page_.row(QString::number(file.descriptor), (file.path.empty() ? page_.unknown() : htmlText(file.path)) +
                                                            (file.closeOnExec ? page_.dim(" (closes on exec)") : ""));
        if (files.listed.size() == files.count)
            return;
        if (files.count <= filesPerPage)
            return page_.row("", link("files:0", "Show all " + countText(files.count)));
        QStringList pages;
        const auto offer = [&](std::size_t skipped) {
            pages << link(QString("files:%1").arg(skipped),
                          countText(skipped + 1) + "–" + countText(std::min(skipped + filesPerPage, files.count)));
        };
        const std::size_t skipped = files.query.skipped;
        if (skipped > 0)
            offer(skipped - filesPerPage);
        if (files.query.most < filesPerPage)
            offer(0);
        else if (skipped + filesPerPage < files.count)
            offer(skipped + filesPerPage);
        page_.row("", "Show " + pages.join(" or ") + " of " + countText(files.count));
    }

    void writeCpu(const CpuState& cpu) {
        page_.heading(QString("State of CPU %1").arg(cpu.cpu));
        if (cpu.inGap)
            page_.line("Its events are missing here.");
        page_.row("Runs", cpu.tid ? threadLink(cpu.thread, threadTitle(cpu.comm, *cpu.tid)) : page_.unknown());
        writeStack(cpu.stack);
        for (const std::string& softIrq : cpu.pendingSoftIrqs)
            page_.row("Pending", htmlText(softIrq));
        if (cpu.frequencyKHz)
            page_.row("Frequency", QString("%1 MHz").arg(*cpu.frequencyKHz / 1000));
        if (cpu.idleLevel)
            page_.row("Idle level", QString::number(*cpu.idleLevel));
    }

    void writeDisk(const DiskState& disk) {
        constexpr std::size_t mostRequests = 64;
        page_.heading(countText(disk.requests.size(), "request", "requests") + " in flight");
        for (std::size_t i = 0; i < std::min(disk.requests.size(), mostRequests); ++i) {
            const DiskRequestState& request = disk.requests[i];
            page_.row(displayText(request.operation), htmlText(formatBytes(request.bytes)) + page_.dim(" at sector ") +
                                                          countText(request.sector) + page_.dim(", issued ") +
                                                          timeLink(request.issued));
        }
    }

    const TraceModel& model_;
    const Inspection& inspection_;
    DetailsPage page_;
};

} // namespace

QString inspectionPage(const TraceModel& model, const Inspection& inspection, const QPalette& palette,
                       const OpenFiles& files) {
    return InspectionWriter(model, inspection, palette).write(files);
}

} // namespace weft
