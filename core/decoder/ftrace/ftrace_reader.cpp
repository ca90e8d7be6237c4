#include "core/decoder/ftrace/ftrace_reader.hpp"

#include "core/base/errors.hpp"
#include "core/decoder/ftrace/cpu_stream.hpp"
#include "core/decoder/ftrace/cut_file.hpp"
#include "core/decoder/trial.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace weft {

namespace fs = std::filesystem;
using namespace ftrace;
using namespace std::chrono_literals;

namespace {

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

void describeBuffer(const OpenFile& file, const MendedFile& readable, TraceDescription& description) {
    const auto channel = static_cast<std::uint32_t>(description.channels.size() - 1);
    tracecmd_input* buffer = file.buffer(channel);
    const Duration tick = tickOf(buffer);
    const int cpus = std::min<int>(tracecmd_cpus(buffer), limits::cpus);
    for (int cpu = 0; cpu < cpus; ++cpu) {
        StreamDescription stream{description.path, channel, cpu};
        const Record first(tracecmd_read_cpu_first(buffer, cpu));
        const CpuLosses losses = file.lossesOf(stream);
        if (!first && losses.overwritten == 0 && losses.dropped == 0 &&
            !readable.cutCpus.contains({channel, *stream.cpu}))
            continue;
        if (const Record last(first ? tracecmd_read_cpu_last(buffer, cpu) : nullptr); last && last->ts >= first->ts) {
            stream.bytes = last->offset + last->size - first->offset;
            stream.expectedRange = {timeOf(*first, tick), timeOf(*last, tick)};
            // No clock that counts from boot gets to the year 2001.
            description.clockIsWallTime = timeOf(*first, tick) > Timestamp(1'000'000'000s);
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
        for (const StreamDescription& stream : description_.streams) {
            bytes += stream.bytes;
            if (stream.expectedRange)
                begin_ = std::min(begin_.value_or(Timestamp::max()), stream.expectedRange->begin);
        }
        // With --tsc2nsec the file has the rate, and names its clock after that option.
        if (const auto clock = description_.environment.find("clock");
            clock != description_.environment.end() &&
            (clock->second == "x86-tsc" || clock->second == "ppc-tb" || clock->second == "counter"))
            problems_.push_back(fmt::format(
                "{} does not say how fast its clock {} runs: times and durations are in its ticks, not in nanoseconds.",
                path.native(), clock->second));
        file_.emplace(readable_.path, bytes);
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t index) override {
        const StreamDescription& stream = description_.streams[index];
        return std::make_unique<CpuStream>(*file_, stream, begin_.value_or(Timestamp()),
                                           readable_.cutCpus.contains({stream.channel, *stream.cpu}));
    }

private:
    TraceDescription describe(const fs::path& path) const {
        // Closing it would only cost time: this process ends next.
        static const OpenFile file(readable_.path, OpenFile::Formats::Parsed);
        TraceDescription description{.path = path, .reportsLosses = true};
        describeMachine(file.buffer(0), description);
        description.threadNames = file.tables().threadNames;
        const RecordLayouts layouts(file.formats(), {});
        for (std::uint32_t channel = 0; channel < file.buffers(); ++channel) {
            description.channels.emplace_back(channel == 0 ? "main" : file.instanceName(channel));
            if (file.buffer(channel) == nullptr)
                throw OpenError(fmt::format("libtracecmd cannot open its instance {}", description.channels.back()));
            for (EventType type : layouts.types()) {
                type.channel = channel;
                description.types.push_back(std::move(type));
            }
            describeBuffer(file, readable_, description);
        }
        return description;
    }

    MendedFile readable_;
    std::optional<Timestamp> begin_;
    /// Each worker opens it for itself, because forks share a file's position.
    std::optional<SharedFile> file_;
};

} // namespace

std::unique_ptr<TraceReader> openFtrace(const TraceLocation& location, const fs::path& scratch) {
    return std::make_unique<FtraceTrace>(location.path,
                                         mendIfCut(location.path, scratch).value_or(MendedFile{location.path}));
}

} // namespace weft
