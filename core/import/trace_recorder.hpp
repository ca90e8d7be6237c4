#pragma once

#include "core/import/import.hpp"
#include "core/store/stored_trace.hpp"

#include <functional>
#include <mutex>

namespace weft {

/// Writes what an importer delivers to a trace's file, and hands it on to the thread that reads the trace.
class TraceRecorder : public ImportSink {
public:
    /// `onNews` is called from the importer's thread when there is something to collect.
    TraceRecorder(FileDescriptor file, std::function<void()> onNews);

    void describe(TraceDescription description) override;
    void addBlock(std::uint32_t stream, const EncodedBlock& block) override;
    void endStream(std::uint32_t stream) override;
    void addProblem(std::string sentence) override;
    void setProgress(double share) override { progress_ = share; }

    // For the reading thread.
    /// Brings trace() up to date, and tells whether it has been described.
    bool collect();
    const std::shared_ptr<StoredTrace>& trace() const { return trace_; }
    double progress() const { return progress_; }

private:
    using Update = std::function<void(StoredTrace&)>;

    void post(Update update);

    std::shared_ptr<StoredTrace> trace_ = std::make_shared<StoredTrace>();
    bool described_ = false;
    std::function<void()> onNews_;
    std::atomic<double> progress_ = 0;
    std::mutex mutex_;
    std::vector<Update> updates_;
};

} // namespace weft
