#pragma once

#include "core/decoder/ftrace/open_file.hpp"
#include "core/decoder/trace_reader.hpp"

namespace weft::ftrace {

/// The name of the clock that a buffer was recorded with, if the file tells it.
std::string_view clockOf(tracecmd_input* buffer);
/// What a step of that clock is taken for.
Duration tickOf(tracecmd_input* buffer);
Timestamp timeOf(const tep_record& record, Duration tick);

/// One CPU's events in one buffer. It goes page by page, since each page of the kernel's buffer stands on its own.
class CpuStream final : public StreamReader {
public:
    /// `traceBegin` is the time of the first event of any CPU.
    CpuStream(SharedFile& file, const StreamDescription& stream, Timestamp traceBegin, bool isCut);

    bool read(StreamWriter& writer) override;

private:
    /// The first record of the next page, which the library still owns.
    tep_record* peek();
    unsigned long long pageOf(const tep_record& record) const;
    /// The next record, if it lies in that page.
    Record takeFrom(unsigned long long page) const;
    /// For peek(), should the file be opened anew. Returns whether there is another page.
    bool notePlace();
    std::optional<std::uint64_t> missedBeforePageOf(tep_record& record) const;

    void compareWithStatistics();
    void readPage(tep_record& first, StreamWriter& writer);
    void end(StreamWriter& writer);
    bool isPlausible(Timestamp time, Timestamp previous) const;
    std::string trouble(std::string_view what) const;

    SharedFile& file_;
    const StreamDescription& stream_;
    int cpu_;
    Timestamp traceBegin_;
    bool isCut_;
    Gaps gaps_;

    tracecmd_input* buffer_ = nullptr;
    unsigned opening_ = 0;
    Duration tick_{1};
    std::optional<unsigned long long> nextOffset_;
    std::optional<Timestamp> reached_;
    /// The overwritten events that only the statistics count. They go to the first page that tells of a loss without a
    /// count.
    std::uint64_t uncounted_ = 0;
    /// No page does, so they were the oldest.
    bool oldestAreMissing_ = false;
};

} // namespace weft::ftrace
