#pragma once

#include "views/model/trace_model.hpp"

namespace weft {

/// Restores how the user left a trace, and saves each change soon after it is made. It writes only what changed here,
/// so that what another window saved stays.
class ViewKeeper : public QObject {
public:
    explicit ViewKeeper(TraceModel& model);
    ~ViewKeeper() override;

private:
    void restore();
    /// The saved rows that have been read by now.
    void restoreRows();
    /// Takes the threads that have been read out of `keys`.
    std::vector<RowKey> takeFound(std::vector<ThreadKey>& keys);
    const std::vector<ThreadKey>& keysOf(ThreadId thread);
    ViewSettings describe();
    void save();

    TraceModel& model_;
    /// As restored or last saved by this tab. Empty until then.
    std::optional<ViewSettings> known_;
    /// The saved rows that have not been read yet.
    ViewSettings awaited_;
    /// What each thread is saved as. That differs from what the catalog says now if more or less of the trace was known
    /// then, and only the saved key can be taken out of the file again.
    std::map<ThreadId, std::vector<ThreadKey>> keys_;
    bool isRestoring_ = false;
    QTimer timer_;
};

} // namespace weft
