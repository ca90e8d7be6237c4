#include "core/import/ftrace/ftrace_reader.hpp"

#include "core/base/errors.hpp"
#include "core/import/decoder/trial.hpp"
#include "core/import/files.hpp"
#include "core/import/ftrace/cut_file.hpp"
#include "core/import/ftrace/open_file.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace weft {

namespace fs = std::filesystem;
using namespace ftrace;
using namespace std::chrono_literals;

namespace {

Timestamp timeOf(const tep_record& record) {
    return timestampFromNs(static_cast<std::int64_t>(record.ts));
}

/// Goes page by page, since each page of the kernel's buffer stands on its own.
class CpuStream final : public StreamReader {
public:
    CpuStream(SharedFile& file, const StreamDescription& stream, bool isCut)
        : file_(file), stream_(stream), cpu_(static_cast<int>(*stream.cpu)), isCut_(isCut) {}

    bool read(StreamWriter& writer) override {
        const OpenFile& file = file_.records();
        tracecmd_input* buffer = file.buffer(stream_.channel);
        if (std::exchange(opening_, file_.openings()) != file_.openings() && nextOffset_)
            tracecmd_set_cursor(buffer, cpu_, *nextOffset_);

        const tep_record* next = tracecmd_peek_data(buffer, cpu_);
        if (next != nullptr)
            next = readPage(file, *next, writer);
        if (next != nullptr) {
            nextOffset_ = next->offset;
            return true;
        }
        // The library ends a stream without a word at a part that it cannot decompress.
        if (isCut_ || !stream_.expectedRange || reached_ < stream_.expectedRange->end)
            gaps_.breakOff(stream_.path, trouble(isCut_ ? Gaps::cutShort : Gaps::damaged), reached_, writer);
        gaps_.close({}, writer);
        return false;
    }

private:
    /// Returns the first record of the next page, which the library still owns.
    const tep_record* readPage(const OpenFile& file, const tep_record& first, StreamWriter& writer) {
        tracecmd_input* buffer = file.buffer(stream_.channel);
        const auto pageBytes = static_cast<unsigned long long>(tracecmd_page_size(buffer));
        const unsigned long long page = first.offset / pageBytes;
        const Timestamp begin = timeOf(first);
        gaps_.markResumption(begin, writer);
        if (first.missed_events != 0)
            markLoss(first, writer);

        RecordLayouts& layouts = file_.layouts();
        const auto firstType = static_cast<std::uint32_t>(stream_.channel * layouts.types().size());
        bool sound = true;
        Timestamp last = reached_.value_or(begin);
        const tep_record* next = nullptr;
        while ((next = tracecmd_peek_data(buffer, cpu_)) != nullptr && next->offset / pageBytes == page) {
            const Record record(tracecmd_read_data(buffer, cpu_));
            sound = sound && isPlausible(timeOf(*record), last) &&
                    layouts.write(file_.formats(), *record, firstType, writer);
            last = std::max(last, timeOf(*record));
        }
        if (sound) {
            gaps_.close(begin, writer);
            reached_ = last;
            writer.commit();
        } else {
            writer.retract();
            gaps_.breakOff(stream_.path, trouble(Gaps::damaged), reached_, writer);
        }
        return next;
    }

    void markLoss(const tep_record& record, StreamWriter& writer) const {
        // Before the first page, the buffer has overwritten its oldest events.
        if (!reached_)
            writer.addMarker(timeOf(record), Marker::StreamBegins);
        writer.addMarker(reached_ ? *reached_ + 1ns : timeOf(record), Marker::LossBegins,
                         std::max(record.missed_events, 0LL));
        writer.addMarker(timeOf(record), Marker::LossEnds);
    }

    bool isPlausible(Timestamp time, Timestamp previous) const {
        constexpr Duration slack = 1s;
        return time >= Timestamp() && time >= previous - slack &&
               (!stream_.expectedRange || time - slack <= stream_.expectedRange->end);
    }

    std::string trouble(std::string_view what) const { return fmt::format("{} for CPU {}", what, cpu_); }

    SharedFile& file_;
    const StreamDescription& stream_;
    int cpu_;
    bool isCut_;
    Gaps gaps_;
    unsigned opening_ = 0;
    std::optional<unsigned long long> nextOffset_;
    std::optional<Timestamp> reached_;
};

void describeMachine(tracecmd_input* input, TraceDescription& description) {
    description.format = fmt::format("ftrace trace.dat, version {}", tracecmd_get_in_file_version(input));
    description.environment = {{"tracer_name", "ftrace"}, {"domain", "kernel"}};
    if (const char* clock = tracecmd_get_trace_clock(input))
        description.environment["clock"] = clock;
    if (const char* uname = tracecmd_get_uname(input)) {
        const std::vector<std::string> words = absl::StrSplit(uname, ' ', absl::SkipEmpty());
        if (words.size() == 4)
            description.environment.insert(
                {{"sysname", words[0]}, {"host", words[1]}, {"release", words[2]}, {"machine", words[3]}});
    }
}

void describeBuffer(tracecmd_input* buffer, const std::set<std::uint32_t>& cutCpus, TraceDescription& description) {
    const auto channel = static_cast<std::uint32_t>(description.channels.size() - 1);
    const int cpus = std::min<int>(tracecmd_cpus(buffer), limits::cpus);
    for (int cpu = 0; cpu < cpus; ++cpu) {
        StreamDescription stream{description.path, channel, cpu};
        const Record first(tracecmd_read_cpu_first(buffer, cpu));
        if (!first && !(channel == 0 && cutCpus.contains(cpu)))
            continue;
        if (const Record last(first ? tracecmd_read_cpu_last(buffer, cpu) : nullptr); last && last->ts >= first->ts) {
            stream.bytes = last->offset + last->size - first->offset;
            stream.expectedRange = {timeOf(*first), timeOf(*last)};
            // No clock that counts from boot gets to the year 2001.
            description.clockIsWallTime = timeOf(*first) > Timestamp(1'000'000'000s);
        }
        description.streams.push_back(std::move(stream));
    }
}

class FtraceTrace final : public TraceReader {
public:
    FtraceTrace(const fs::path& path, MendedFile readable) : readable_(std::move(readable)) {
        constexpr std::uint64_t mostCompression = 20;
        try {
            description_ = unpackDescription(
                Trial([&] { return packDescription(describe(path)); }, limits::silence(mostCompression * sizeOf(path)))
                    .result());
        } catch (const OpenError& error) {
            throw OpenError(fmt::format("{} is cut short or damaged: {}.", path.native(), error.what()));
        }
        std::uint64_t bytes = 0;
        for (const StreamDescription& stream : description_.streams)
            bytes += stream.bytes;
        file_.emplace(readable_.path, bytes);
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t index) override {
        const StreamDescription& stream = description_.streams[index];
        return std::make_unique<CpuStream>(*file_, stream,
                                           stream.channel == 0 && readable_.cutCpus.contains(*stream.cpu));
    }

private:
    TraceDescription describe(const fs::path& path) const {
        // Closing it would only cost time: this process ends next.
        static const OpenFile file(readable_.path, OpenFile::Formats::Parsed);
        TraceDescription description{.path = path, .reportsLosses = true};
        describeMachine(file.buffer(0), description);
        const RecordLayouts layouts(file.formats());
        for (std::uint32_t channel = 0; channel < file.buffers(); ++channel) {
            description.channels.emplace_back(
                channel == 0 ? "main" : tracecmd_buffer_instance_name(file.buffer(0), static_cast<int>(channel) - 1));
            if (file.buffer(channel) == nullptr)
                throw OpenError(fmt::format("libtracecmd cannot open its instance {}", description.channels.back()));
            for (EventType type : layouts.types()) {
                type.channel = channel;
                description.types.push_back(std::move(type));
            }
            describeBuffer(file.buffer(channel), readable_.cutCpus, description);
        }
        return description;
    }

    MendedFile readable_;
    /// Each worker opens it for itself, because forks share a file's position.
    std::optional<SharedFile> file_;
};

} // namespace

std::unique_ptr<TraceReader> openFtrace(const TraceLocation& location, const fs::path& scratch) {
    return std::make_unique<FtraceTrace>(location.path,
                                         mendIfCut(location.path, scratch).value_or(MendedFile{location.path}));
}

} // namespace weft
