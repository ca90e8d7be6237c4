#pragma once

#include "views/common/entry_field.hpp"

namespace weft {

struct TraceTab;

/// Shows the cursor's time, and goes to a time or range that is typed over it.
class TimeField : public EntryField {
    Q_OBJECT

public:
    explicit TimeField(TraceTab& tab);

    void edit();
    /// Says in the status bar what is wrong with `text`, if anything.
    bool go(const QString& text);

    QSize sizeHint() const override;

private:
    void showCursorTime();

    TraceTab& tab_;
};

} // namespace weft
