#include "core/decoder/ctf/ctf_reader.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/decoder/ctf/salvage.hpp"
#include "core/decoder/ctf/silent_streams.hpp"
#include "core/decoder/ctf/text_words.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>

namespace weft {

namespace fs = std::filesystem;
using namespace ctf;

namespace {

struct StreamPlan {
    OutlinedStream outlined;
    std::vector<StreamFile> files;
    /// In the graph of all sound files. A stream that has none is read file by file, as damaged ones are.
    std::optional<std::size_t> port;
    /// It has no packet.
    bool isSilent = false;
};

std::vector<fs::path> pathsOf(const StreamPlan& plan) {
    std::vector<fs::path> paths;
    paths.reserve(plan.files.size());
    for (const StreamFile& file : plan.files)
        paths.push_back(file.path);
    return paths;
}

/// The library's own order is that of a folder's entries, which differs between file systems.
auto placeOf(const StreamPlan& plan) {
    return std::tie(plan.outlined.channel, plan.outlined.cpu, plan.files.front().path);
}

class CtfStream final : public StreamReader {
public:
    CtfStream(const StreamPlan& plan, const Salvager& salvager, PacketSource source)
        : plan_(plan), salvager_(salvager), source_(std::move(source)), reader_(pathsOf(plan)) {
        if (plan.files.size() > 1)
            reader_.expectRepeats();
    }

    bool read(StreamWriter& writer) override {
        if (plan_.isSilent)
            return false;
        const PacketResult result = source_.cursor ? reader_.read(source_, writer) : PacketResult::Failed;
        if (result == PacketResult::Read)
            return true;
        if (result != PacketResult::End) {
            writer.retract();
            salvager_.readRest(plan_.files, reader_, writer);
        }
        reader_.endStream(writer);
        return false;
    }

private:
    const StreamPlan& plan_;
    const Salvager& salvager_;
    PacketSource source_;
    PacketReader reader_;
};

/// Each chunk's metadata repeats that of the chunk before, and adds to it.
CtfMetadata fullestMetadata(const TraceSource& source) {
    CtfMetadata fullest;
    for (const TraceLocation& location : source)
        if (CtfMetadata metadata = readCtfMetadata(location.path); metadata.text.size() >= fullest.text.size())
            fullest = std::move(metadata);
#ifndef WEFT_READS_CTF2
    if (fullest.isCtf2())
        throw OpenError(
            fmt::format("{} is in CTF 2, which needs Weft built with libbabeltrace2 2.1 or later; to read it "
                        "with this version, record with `lttng create --trace-format=ctf-1.8`.",
                        fullest.file.parent_path().native()));
#endif
    fullest.text = withTextsAsWords(fullest.text);
    return fullest;
}

class CtfTrace final : public TraceReader {
public:
    CtfTrace(const TraceSource& source, const fs::path& scratch)
        : scratch_(scratch), metadata_(fullestMetadata(source)), salvager_(metadata_, scratch) {
        loadPlugin();
        StreamFiles selected = selectStreamFiles(source, problems_);
        std::vector<fs::path>& files = selected.readable;
        std::vector<fs::path> refused;
        Outline found;
        try {
            found = outlineAll(files);
        } catch (const OpenError& error) {
            checkMetadata();
            findRefused(files, refused);
            if (refused.empty())
                throw OpenError(fmt::format("{} cannot be read: {}.", source.front().path.native(), error.what()));
            firstError_ = error.what();
            std::erase_if(files, [&](const fs::path& file) { return std::ranges::binary_search(refused, file); });
            found = outlineAll(files);
        }
        if (found.streams.size() > limits::streams)
            throw OpenError(fmt::format("{} has more streams than the limit of {}.", source.front().path.native(),
                                        formatCount(limits::streams)));
        description_ = std::move(found.description);
        planSoundStreams(found.streams, files);
        for (const fs::path& file : refused)
            if (!planRefusedFile(file))
                selected.silent.push_back(file);
        joinStreamsWithoutId();
        if (plans_.empty() && !refused.empty())
            throw OpenError(fmt::format("No stream of {} can be read: {}.", source.front().path.native(), firstError_));

        description_.environment.emplace("trace_uuid", absl::BytesToHexString(metadata_.uuid()));
        description_.path = source.front().path;
        description_.format = metadata_.isCtf2() ? "CTF 2" : "CTF 1.8";
        describeStreams(found.rangesByPort);
        addSilentStreams(selected.silent);
        if (!found.streams.empty())
            graph_.emplace(folder_->path());
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t stream) override {
        const StreamPlan& plan = plans_[stream];
        return std::make_unique<CtfStream>(plan, salvager_,
                                           PacketSource{plan.port ? graph_->open(*plan.port) : nullptr, &layouts_});
    }

private:
    std::unique_ptr<StagedFolder> stage(std::span<const fs::path> files) const {
        auto folder = std::make_unique<StagedFolder>(scratch_, metadata_.text);
        for (const fs::path& file : files)
            folder->addLink(file);
        return folder;
    }

    Outline outlineAll(std::span<const fs::path> files) {
        folder_ = stage(files);
        return outline(*folder_, sizeOf(files), Ranges::Query);
    }

    void checkMetadata() const {
        try {
            outline(*stage({}), 0);
        } catch (const OpenError& error) {
            throw OpenError(fmt::format("{} is damaged or not valid CTF: {}.", metadata_.file.native(), error.what()));
        }
    }

    /// The library does not say which file it objects to, so `files`, which it refuses, are halved until it is clear.
    void findRefused(std::span<const fs::path> files, std::vector<fs::path>& refused) const {
        if (files.size() <= 1) {
            refused.insert(refused.end(), files.begin(), files.end());
            return;
        }
        for (const auto half : {files.first(files.size() / 2), files.subspan(files.size() / 2)})
            if (!tryOutline(*stage(half), sizeOf(half)))
                findRefused(half, refused);
    }

    /// The library names only a stream's first file. Packets begin with the ids of their stream, so every other file
    /// belongs to the first file that it has the longest beginning in common with.
    void planSoundStreams(const std::vector<OutlinedStream>& streams, const std::vector<fs::path>& files) {
        constexpr std::size_t headBytes = 128;
        std::vector<bool> isFirst(files.size());
        std::map<std::string, std::size_t> plansByHead;
        for (const OutlinedStream& stream : streams) {
            isFirst.at(stream.file) = true;
            plansByHead.emplace(readHead(files[stream.file], headBytes), plans_.size());
            plans_.push_back({stream, {{files[stream.file]}}, plans_.size()});
        }
        for (std::size_t file = 0; file < files.size() && !plans_.empty(); ++file) {
            if (isFirst[file])
                continue;
            const std::string head = readHead(files[file], headBytes);
            const auto inCommon = [&](auto entry) {
                return std::ranges::mismatch(head, entry->first).in1 - head.begin();
            };
            auto nearest = plansByHead.lower_bound(head);
            if (nearest == plansByHead.end() ||
                (nearest != plansByHead.begin() && inCommon(std::prev(nearest)) > inCommon(nearest)))
                --nearest;
            plans_[nearest->second].files.push_back({files[file]});
        }
    }

    /// Returns whether it has a packet.
    bool planRefusedFile(const fs::path& file) {
        std::optional<Outline> found = salvager_.probe(file);
        if (!found) {
            problems_.push_back(describeGap(file, "holds no packet that can be read", {}));
            return false;
        }
        if (plans_.empty()) {
            description_ = std::move(found->description);
            restoreTracerName(description_);
        }
        const OutlinedStream& stream = found->streams.front();
        auto plan = std::ranges::find_if(plans_, [&](const StreamPlan& other) {
            return stream.id && other.outlined.id == stream.id && other.outlined.channel == stream.channel;
        });
        if (plan == plans_.end())
            plan = plans_.insert(plans_.end(), {stream});
        plan->files.push_back({file, true});
        plan->port.reset();
        return true;
    }

    /// To the library each such file is a stream, so it would read the packets that snapshots or copies share twice.
    void joinStreamsWithoutId() {
        const auto tracer = description_.environment.find("tracer_name");
        const bool hasOneStreamPerCpu = tracer != description_.environment.end() &&
                                        (tracer->second.starts_with("lttng") || tracer->second == "perf");
        if (!hasOneStreamPerCpu)
            return;
        std::ranges::sort(plans_, {}, placeOf);
        std::vector<StreamPlan> joined;
        for (StreamPlan& plan : plans_) {
            const OutlinedStream& stream = plan.outlined;
            if (stream.id || !stream.cpu || joined.empty() || joined.back().outlined.channel != stream.channel ||
                joined.back().outlined.cpu != stream.cpu) {
                joined.push_back(std::move(plan));
            } else {
                joined.back().files.push_back(plan.files.front());
                joined.back().port.reset();
            }
        }
        plans_ = std::move(joined);
    }

    void describeStreams(const std::map<std::string, TimeRange>& rangesByPort) {
        std::ranges::sort(plans_, {}, placeOf);
        for (const StreamPlan& plan : plans_) {
            StreamDescription stream{plan.files.front().path, plan.outlined.channel, plan.outlined.cpu};
            for (const StreamFile& file : plan.files)
                stream.bytes += sizeOf(file.path);
            const auto range = rangesByPort.find(plan.outlined.portName);
            if (range != rangesByPort.end() && range->second.begin <= range->second.end)
                stream.expectedRange = range->second;
            // With `chan_1_0` for CPU 1, the channel might be `chan_1`. Its other CPUs settle that.
            const std::string name = channelName(stream.path, stream.cpu);
            std::string& channel = description_.channels[stream.channel];
            if (description_.streams.empty() || description_.streams.back().channel != stream.channel ||
                name.starts_with(channel + '_'))
                channel = name;
            description_.streams.push_back(std::move(stream));
        }
    }

    void addSilentStreams(std::span<const fs::path> files) {
        for (StreamDescription& stream : silentStreams(files, description_)) {
            StreamPlan plan{
                .outlined = {.channel = stream.channel, .cpu = stream.cpu}, .files = {{stream.path}}, .isSilent = true};
            const auto place = std::ranges::upper_bound(plans_, placeOf(plan), {}, placeOf);
            description_.streams.insert(description_.streams.begin() + (place - plans_.begin()), std::move(stream));
            plans_.insert(place, std::move(plan));
        }
    }

    fs::path scratch_;
    CtfMetadata metadata_;
    Salvager salvager_;
    std::string firstError_;
    std::unique_ptr<StagedFolder> folder_;
    std::vector<StreamPlan> plans_;
    std::optional<Graph> graph_;
    std::optional<EventLayouts> layouts_;
};

} // namespace

std::unique_ptr<TraceReader> openCtf(const TraceSource& source, const fs::path& scratch) {
    return std::make_unique<CtfTrace>(source, scratch);
}

} // namespace weft
