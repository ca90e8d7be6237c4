#include "core/decoder/ftrace/cpu_stream.hpp"

#include "core/decoder/ftrace/page_header.hpp"
#include "core/import/child_process.hpp"

#include <fmt/format.h>

namespace weft::ftrace {

using namespace std::chrono_literals;

std::string_view clockOf(tracecmd_input* buffer) {
    const char* name = tracecmd_get_trace_clock(buffer);
    return name != nullptr ? name : "";
}

Duration tickOf(tracecmd_input* buffer) {
    return clockOf(buffer) == "uptime" ? Duration(10ms) : 1ns;
}

Timestamp timeOf(const tep_record& record, Duration tick) {
    return timestampFromNs(static_cast<std::int64_t>(record.ts * static_cast<std::uint64_t>(tick.count())));
}

CpuStream::CpuStream(SharedFile& file, const StreamDescription& stream, Timestamp traceBegin, bool isCut)
    : file_(file), stream_(stream), cpu_(static_cast<int>(*stream.cpu)), traceBegin_(traceBegin), isCut_(isCut),
      gaps_(traceBegin) {
    compareWithStatistics();
    tick_ = tickOf(buffer_);
}

bool CpuStream::read(StreamWriter& writer) {
    if (tep_record* first = peek()) {
        readPage(*first, writer);
        if (notePlace())
            return true;
    }
    end(writer);
    return false;
}

tep_record* CpuStream::peek() {
    buffer_ = file_.records().buffer(stream_.channel);
    if (std::exchange(opening_, file_.openings()) != file_.openings() && nextOffset_)
        tracecmd_set_cursor(buffer_, cpu_, *nextOffset_);
    return tracecmd_peek_data(buffer_, cpu_);
}

unsigned long long CpuStream::pageOf(const tep_record& record) const {
    return record.offset / static_cast<unsigned long long>(tracecmd_page_size(buffer_));
}

Record CpuStream::takeFrom(unsigned long long page) const {
    const tep_record* next = tracecmd_peek_data(buffer_, cpu_);
    return Record(next != nullptr && pageOf(*next) == page ? tracecmd_read_data(buffer_, cpu_) : nullptr);
}

bool CpuStream::notePlace() {
    const tep_record* next = tracecmd_peek_data(buffer_, cpu_);
    if (next != nullptr)
        nextOffset_ = next->offset;
    return next != nullptr;
}

std::optional<std::uint64_t> CpuStream::missedBeforePageOf(tep_record& record) const {
    const auto* page = static_cast<const char*>(tracecmd_record_page(buffer_, &record));
    if (page == nullptr)
        return std::nullopt;
    return missedBefore({page, static_cast<std::size_t>(tracecmd_page_size(buffer_))},
                        tep_get_header_page_size(file_.formats()), tep_is_file_bigendian(file_.formats()));
}

/// The statistics count what the pages count, and more. How much more takes a look at every page.
void CpuStream::compareWithStatistics() {
    tep_record* first = peek();
    uncounted_ = file_.lossesOf(stream_).overwritten;
    if (first == nullptr || uncounted_ == 0)
        return;
    const unsigned long long start = first->offset;
    bool somePageLacksCount = false;
    for (; first != nullptr && uncounted_ > 0; first = notePlace() ? peek() : nullptr) {
        const std::optional<std::uint64_t> missed = missedBeforePageOf(*first);
        uncounted_ -= std::min(uncounted_, missed.value_or(0));
        somePageLacksCount |= missed == std::uint64_t{0};
        for (const unsigned long long page = pageOf(*first); takeFrom(page);) {
        }
        keepAlive();
    }
    oldestAreMissing_ = uncounted_ > 0 && !somePageLacksCount;
    nextOffset_ = start;
    tracecmd_set_cursor(buffer_, cpu_, start);
}

void CpuStream::readPage(tep_record& first, StreamWriter& writer) {
    const Timestamp begin = timeOf(first, tick_);
    gaps_.markResumption(begin, writer);
    const std::optional<std::uint64_t> missed = missedBeforePageOf(first);
    const bool takesUncounted = oldestAreMissing_ || missed == std::uint64_t{0};
    if (missed || oldestAreMissing_) {
        writer.addMarker(reached_ ? *reached_ + 1ns : traceBegin_, Marker::LossBegins,
                         missed.value_or(0) + (takesUncounted ? uncounted_ : 0));
        writer.addMarker(begin, Marker::LossEnds);
    }

    RecordLayouts& layouts = file_.layouts();
    const auto firstType = static_cast<std::uint32_t>(stream_.channel * layouts.types().size());
    bool sound = true;
    Timestamp last = reached_.value_or(begin);
    const unsigned long long page = pageOf(first);
    while (const Record record = takeFrom(page)) {
        const Timestamp time = timeOf(*record, tick_);
        sound = sound && isPlausible(time, last) && layouts.write(file_.formats(), *record, time, firstType, writer);
        last = std::max(last, time);
    }
    if (!sound) {
        writer.retract();
        gaps_.breakOff(stream_.path, trouble(Gaps::damaged), reached_, writer);
        return;
    }
    gaps_.close(begin, writer);
    reached_ = last;
    oldestAreMissing_ = false;
    if (takesUncounted)
        uncounted_ = 0;
    writer.commit();
}

void CpuStream::end(StreamWriter& writer) {
    // A buffer that does not overwrite drops every event from when it is full.
    const std::uint64_t lost = file_.lossesOf(stream_).dropped + uncounted_;
    // The library ends a stream without a word at a part that it cannot decompress.
    const bool endsEarly = isCut_ || (stream_.expectedRange ? reached_ < stream_.expectedRange->end
                                                            : nextOffset_ || reached_ || lost == 0);
    if (endsEarly)
        gaps_.breakOff(stream_.path, trouble(isCut_ ? Gaps::cutShort : Gaps::damaged), reached_, writer);
    if (lost > 0) {
        const Timestamp from = reached_ ? *reached_ + 1ns : traceBegin_;
        gaps_.markResumption(from, writer);
        writer.addMarker(from, Marker::LossBegins, lost);
    }
    gaps_.close({}, writer);
}

bool CpuStream::isPlausible(Timestamp time, Timestamp previous) const {
    constexpr Duration slack = 1s;
    return time >= Timestamp() && time >= previous - slack &&
           (!stream_.expectedRange || time - slack <= stream_.expectedRange->end);
}

std::string CpuStream::trouble(std::string_view what) const {
    return fmt::format("{} for CPU {}", what, cpu_);
}

} // namespace weft::ftrace
