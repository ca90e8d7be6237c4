#include "app/window/time_field.hpp"

#include "app/window/trace_tab.hpp"
#include "core/base/errors.hpp"
#include "views/common/text.hpp"

namespace weft {

TimeField::TimeField(TraceTab& tab) : tab_(tab) {
    setAccessibleName("Cursor time");
    setPlaceholderText("Go to time  (G)");
    setToolTip("The cursor's time. Type +250ms, 16:43:17.0234 or 1798908197.0234,\nor a range such as +1s .. +1.5s.");
    connect(&tab.model, &TraceModel::cursorChanged, this, &TimeField::showCursorTime);
    connect(&tab.model, &TraceModel::axisChanged, this, &TimeField::showCursorTime);
    const auto leave = [this] {
        showCursorTime();
        Q_EMIT tab_.model.viewRequested("timeline");
    };
    connect(this, &EntryField::escaped, this, leave);
    connect(this, &QLineEdit::returnPressed, this, [this, leave] {
        if (go(text()))
            leave();
    });
}

QSize TimeField::sizeHint() const {
    return {fontMetrics().horizontalAdvance("0000000000.000000000") + 12, QLineEdit::sizeHint().height()};
}

void TimeField::showCursorTime() {
    const auto& cursor = tab_.model.cursor();
    setText(cursor ? tab_.model.timeText(cursor->time) : QString());
}

void TimeField::edit() {
    setFocus();
    selectAll();
}

bool TimeField::go(const QString& text) {
    try {
        tab_.navigator.goToText(text);
        return true;
    } catch (const InputError& error) {
        Q_EMIT tab_.model.notice(weft::displayText(error.what()));
        return false;
    }
}

} // namespace weft
