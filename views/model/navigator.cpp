#include "views/model/navigator.hpp"

#include "core/base/errors.hpp"
#include "core/base/time_text.hpp"
#include "views/common/text.hpp"

#include <QRegularExpression>

namespace weft {

Navigator::Navigator(TraceModel& model) : model_(model), runner_(model.requests(), [this] { return makeNextMove(); }) {}

void Navigator::enqueue(Move move) {
    // A key that is held down must not go on acting long after its release.
    constexpr std::size_t mostWaiting = 8;
    if (moves_.size() < mostWaiting)
        moves_.push_back(std::move(move));
    runner_.refresh();
}

Ticket Navigator::makeNextMove() {
    if (moves_.empty())
        return {};
    const Move move = std::move(moves_.front());
    moves_.pop_front();
    if (!moves_.empty())
        runner_.refresh();
    return move();
}

void Navigator::withInspection(std::function<void(const Inspection&)> move) {
    enqueue([this, move = std::move(move)]() -> Ticket {
        if (const auto query = model_.inspectionQuery())
            return requestInspection(model_.scheduler(), *query, move);
        Q_EMIT model_.notice("Click a row or an event first.");
        return {};
    });
}

void Navigator::stepState(SliceStep step) {
    enqueue([this, step]() -> Ticket {
        const std::optional<RowKey> row = model_.currentRow();
        if (!row || !model_.cursor()) {
            Q_EMIT model_.notice("Click a row first.");
            return {};
        }
        return requestSlice(model_.scheduler(), *row, model_.cursor()->time, step,
                            [this, row](const std::optional<Slice>& slice) {
                                if (slice)
                                    model_.setCursor({model_.withinTrace(slice->range).begin, {}, row});
                                else
                                    Q_EMIT model_.notice("This row has no further state.");
                            });
    });
}

void Navigator::followCpu(SliceStep step) {
    withInspection([this, step](const Inspection& here) {
        const CpuId cpu = here.cpu ? here.cpu->id : here.thread ? here.thread->cpuId : CpuId::None;
        if (cpu == CpuId::None)
            Q_EMIT model_.notice("The trace does not tell on which CPU this ran.");
        else
            runner_.start(findThreadOnCpu(cpu, here.time, here.thread ? here.thread->id : ThreadId::None, step));
    });
}

Ticket Navigator::findThreadOnCpu(CpuId cpu, Timestamp from, ThreadId other, SliceStep step) {
    return requestSlice(model_.scheduler(), RowKey::of(cpu), from, step, [=, this](const std::optional<Slice>& slice) {
        if (!slice)
            Q_EMIT model_.notice("No other thread ran on this CPU.");
        else if (slice->state == RowState::Busy && slice->thread != ThreadId::None && slice->thread != other)
            model_.setCursor({model_.withinTrace(slice->range).begin, {}, RowKey::of(slice->thread)});
        else
            runner_.start(findThreadOnCpu(cpu, slice->range.begin,
                                          slice->state == RowState::Idle ? ThreadId::None : other, step));
    });
}

void Navigator::goToWaker() {
    withInspection([this](const Inspection& here) {
        if (!here.wakeup)
            Q_EMIT model_.notice("The trace has no wake-up for this thread here.");
        else if (here.wakeup->waker != ThreadId::None)
            model_.goTo({here.wakeup->sent, {}, RowKey::of(here.wakeup->waker)});
        else if (here.wakeup->cpu != CpuId::None)
            model_.goTo({here.wakeup->sent, {}, RowKey::of(here.wakeup->cpu)});
        else
            Q_EMIT model_.notice("The trace does not tell who woke this thread.");
    });
}

void Navigator::stepMatch(MatchStep step) {
    enqueue([this, step]() -> Ticket {
        const Search* search = model_.filter().search();
        if (!search)
            return {};
        const TimeRange visible = model_.visibleRange();
        std::variant<Position, Timestamp> place =
            step == MatchStep::Next ? visible.begin - Duration(1) : visible.end + Duration(1);
        if (const auto& cursor = model_.cursor())
            cursor->event ? place = *cursor->event : place = cursor->time;
        return search->requestMatch(place, step, [this](const std::optional<Match>& match) {
            if (match)
                model_.setCursor(cursorAt(*match));
            else
                Q_EMIT model_.notice("There is no further match.");
        });
    });
}

void Navigator::zoomToSelection() {
    if (model_.selection())
        model_.zoomTo(*model_.selection());
    else
        zoomToSlice();
}

void Navigator::zoomToSlice() {
    withInspection([this](const Inspection& here) {
        if (here.slice)
            model_.zoomTo(model_.withinTrace(here.slice->range));
    });
}

void Navigator::goToText(const QString& text) {
    static const QRegularExpression separator(R"(\s*(\.\.+|…|–|\bto\b)\s*)");
    const QStringList parts = text.trimmed().split(separator);
    if (parts.size() > 2)
        throw InputError("A range has two times, as in +1s .. +1.5s.");
    const TimeRange all = model_.extent();
    const Timestamp first = parseTime(parts.front().toStdString(), all);
    const Timestamp last = parseTime(parts.back().toStdString(), all);
    if (last < first)
        throw InputError("The range ends before it begins.");
    if (last < all.begin || first > all.end)
        throw InputError(explainOutside(parts.front().toStdString(), all).value_or(""));
    if (const auto outside = explainOutside((first < all.begin ? parts.front() : parts.back()).toStdString(), all))
        Q_EMIT model_.notice(displayText(*outside));
    if (first == last)
        model_.goTo({first, {}, model_.cursor() ? model_.cursor()->row : std::nullopt});
    else
        model_.goToSpan(model_.withinTrace({first, last}), model_.currentRow());
}

} // namespace weft
