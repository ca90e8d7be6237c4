#pragma once

#include "core/queries/completion.hpp"
#include "views/common/entry_field.hpp"

class QCompleter;
class QStandardItemModel;

namespace weft {

class TraceModel;

/// Where a filter is typed. It completes words, and underlines what is wrong or does not fit the trace.
class FilterEdit : public EntryField {
    Q_OBJECT

public:
    explicit FilterEdit(TraceModel& model);

    const std::optional<FilterError>& error() const { return error_; }

Q_SIGNALS:
    void errorChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void check();
    void apply();
    void offerCompletions(bool wereAskedFor);
    void complete(int choice);
    /// The index in text() of a byte of its UTF-8.
    int indexOfByte(std::size_t offset) const;

    TraceModel& model_;
    std::optional<FilterError> error_;
    Completions completions_;
    QStandardItemModel* choices_;
    QCompleter* completer_;
};

} // namespace weft
