#pragma once

#include "core/index/tables/series.hpp"
#include "core/state/journal.hpp"

namespace weft {

struct WakeCodec {
    using Record = WakeRecord;
    static constexpr std::size_t fields = 13;
    static constexpr std::size_t chunkSize = 512;

    static std::array<std::uint64_t, fields> encode(const WakeRecord& record);
    static WakeRecord decode(const std::array<std::uint64_t, fields>& values);
};

/// Every wake-up, in the order in which the threads became runnable. A thread's row tells when that was, so one
/// series serves all threads, as woken and as wakers.
class WakeTable {
public:
    void add(RecordFile& file, const Journal& journal) {
        for (const WakeRecord& record : journal.wakeups)
            series_.append(file, record);
    }

    void finish(RecordFile& file) { series_.flush(file); }

    const Series<WakeCodec>& series() const { return series_; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(series_);
    }

private:
    Series<WakeCodec> series_;
};

/// Looks wake-ups up. It keeps the last chunk open, so nearby questions are cheap.
class WakeReader {
public:
    WakeReader(const RecordFile& file, const WakeTable& table) : file_(&file), series_(&table.series()) {}

    /// The one that made `thread` runnable at exactly `time`.
    std::optional<WakeRecord> find(ThreadId thread, Timestamp time);

    /// Calls `visit(record)` for those in `range` until it returns false.
    template <class Visit>
    void forEach(TimeRange range, Visit visit) {
        for (std::size_t chunk = series_->chunkFor(range.begin);
             chunk < series_->chunkCount() && series_->firstTimeOf(chunk) <= range.end; ++chunk) {
            if (std::exchange(openChunk_, chunk) != chunk)
                records_ = series_->read(*file_, chunk);
            auto record = std::ranges::lower_bound(records_, range.begin, {}, &WakeRecord::runnable);
            for (; record != records_.end(); ++record)
                if (record->runnable > range.end || !visit(*record))
                    return;
        }
    }

private:
    const RecordFile* file_;
    const Series<WakeCodec>* series_;
    std::optional<std::size_t> openChunk_;
    std::vector<WakeRecord> records_;
};

} // namespace weft
