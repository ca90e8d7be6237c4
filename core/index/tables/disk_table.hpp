#pragma once

#include "core/index/tables/series.hpp"
#include "core/state/journal.hpp"

namespace weft {

struct DiskTransfer {
    Timestamp completed;
    NameId disk = NameId::None;
    /// Negative if written.
    std::int64_t bytes = 0;
};

struct DiskCodec {
    using Record = DiskTransfer;
    static constexpr std::size_t fields = 3;
    static constexpr std::size_t chunkSize = 2048;

    static std::array<std::uint64_t, fields> encode(const DiskTransfer& transfer) {
        return {static_cast<std::uint64_t>(toNs(transfer.completed)), raw(transfer.disk),
                static_cast<std::uint64_t>(transfer.bytes)};
    }

    static DiskTransfer decode(const std::array<std::uint64_t, fields>& values) {
        return {timestampFromNs(static_cast<std::int64_t>(values[0])), idAt<NameId>(values[1]),
                static_cast<std::int64_t>(values[2])};
    }
};

/// When the disks moved how many bytes.
class DiskTable {
public:
    void add(RecordFile& file, const Journal& journal) {
        for (const Span& span : journal.spans)
            if (span.kind == SpanKind::Disk && span.value != 0)
                series_.append(file, {span.range.end, span.name, span.value});
    }

    void finish(RecordFile& file) { series_.flush(file); }

    const Series<DiskCodec>& series() const { return series_; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(series_);
    }

private:
    Series<DiskCodec> series_;
};

} // namespace weft
