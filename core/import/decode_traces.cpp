#include "core/base/errors.hpp"
#include "core/import/decoder_process.hpp"
#include "core/import/files.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <list>
#include <set>

namespace weft {

namespace fs = std::filesystem;

namespace {

/// Less is decoded in the time that it takes to share it out.
constexpr std::uint64_t bytesPerWorker = 250'000;
/// From this size on, a trace takes long enough that the merge should not have to wait for its turn.
constexpr std::uint64_t largeTraceBytes = 20'000'000;

std::uint64_t bytesOf(const TraceSource& source) {
    std::uint64_t bytes = 0;
    for (const TraceLocation& location : source)
        bytes += sizeOf(location.files);
    return bytes;
}

struct Decoding {
    const ImportTask* task = nullptr;
    std::uint64_t bytes = 0;
    unsigned workers = 1;
};

/// The decoder of one trace, whose messages become calls of the trace's sink.
class RunningJob {
public:
    RunningJob(const Decoding& decoding, const fs::path& scratch)
        : task_(*decoding.task), bytes_(decoding.bytes),
          process_(startDecoder({task_.source, scratch, decoding.workers}, decoding.bytes)) {
        for (const TraceLocation& location : task_.source)
            if (location.archive)
                archives_.insert(location.archive.get());
    }

    ChildProcess& process() { return *process_; }

    /// Returns whether the trace is complete.
    bool deliver(const std::stop_token& stop) {
        while (!stop.stop_requested() && !complete_) {
            if (const std::optional<Message> message = process_->receive())
                handle(*message);
            else if (process_->ended())
                finish();
            else
                break;
        }
        return complete_;
    }

private:
    void handle(const Message& message) {
        ImportSink& sink = *task_.sink;
        switch (message.kind) {
        case MessageKind::Description: describe(unpackDescription(message.body)); break;
        case MessageKind::Block: sink.addBlock(message.stream, unpackBlock(message.body)); break;
        case MessageKind::StreamEnd: sink.endStream(message.stream); break;
        case MessageKind::Problem: addProblem(withUsersPaths(std::string(message.body))); break;
        case MessageKind::Progress: {
            double share = 0;
            std::memcpy(&share, message.body.data(), sizeof share);
            sink.setProgress(share);
            complete_ = share == 1;
            break;
        }
        case MessageKind::Failure: throw OpenError(std::string(message.body));
        default: break;
        }
    }

    /// People know a file of an archive by its place in the archive.
    std::string withUsersPaths(std::string text) const {
        for (const UnpackedArchive* archive : archives_)
            absl::StrReplaceAll({{archive->contents().native(), archive->file.native()}}, &text);
        return text;
    }

    void describe(TraceDescription description) {
        described_ = true;
        hasStreams_ = !description.streams.empty();
        description.path = withUsersPaths(description.path);
        for (StreamDescription& stream : description.streams)
            stream.path = withUsersPaths(stream.path);
        task_.sink->describe(std::move(description));
        for (const UnpackedArchive* archive : archives_)
            if (!archive->problem.empty())
                task_.sink->addProblem(archive->problem);
    }

    void addProblem(std::string sentence) {
        // Opening takes several looks at the files, and what a library says when they disagree helps nobody.
        if (!hasStreams_ && bytesOf(task_.source) < bytes_)
            sentence = fmt::format("{} has shrunk while it was being opened; open it again.",
                                   withUsersPaths(task_.source.front().path));
        task_.sink->addProblem(std::move(sentence));
    }

    void finish() {
        if (process_->wasInterrupted())
            throw OpenError(describeInterruption(*process_));
        const std::string path = withUsersPaths(task_.source.front().path);
        const std::string sentence = fmt::format("{} cannot be read: its decoder {}.", path, process_->failure());
        // Once it has described the trace it only watches its workers, so the trace is not what ended it.
        if (described_)
            throw OpenError(sentence);
        describe({.path = path});
        addProblem(sentence);
        complete_ = true;
    }

    const ImportTask& task_;
    std::uint64_t bytes_;
    std::unique_ptr<ChildProcess> process_;
    std::set<const UnpackedArchive*> archives_;
    bool described_ = false;
    bool hasStreams_ = false;
    bool complete_ = false;
};

/// Smallest first, each with its share of the decoders.
std::vector<Decoding> planJobs(std::span<const ImportTask> tasks, unsigned decoders) {
    std::vector<Decoding> decodings;
    double total = 1;
    for (const ImportTask& task : tasks) {
        Decoding& decoding = decodings.emplace_back(Decoding{&task, bytesOf(task.source)});
        total += static_cast<double>(decoding.bytes);
    }
    for (Decoding& decoding : decodings) {
        const auto share =
            static_cast<std::uint64_t>(std::ceil(decoders * static_cast<double>(decoding.bytes) / total));
        decoding.workers =
            static_cast<unsigned>(std::max<std::uint64_t>(std::min(share, decoding.bytes / bytesPerWorker), 1));
    }
    std::ranges::stable_sort(decodings, {}, &Decoding::bytes);
    return decodings;
}

} // namespace

void decodeTraces(std::span<const ImportTask> tasks, unsigned decoders, const std::stop_token& stop,
                  const fs::path& cacheFolder) {
    if (tasks.empty())
        return;
    decoders = std::max(decoders, 1U);
    const ScratchSpace scratch(cacheFolder);
    const StopSignal stopped(stop);

    const std::vector<Decoding> decodings = planJobs(tasks, decoders);
    std::size_t next = 0;
    std::list<RunningJob> running;
    while (!stop.stop_requested() && (next < decodings.size() || !running.empty())) {
        for (; next < decodings.size() &&
               running.size() < (decodings[next].bytes < largeTraceBytes ? 1 : 4) * std::size_t{decoders};
             ++next)
            running.emplace_back(decodings[next], scratch.path() / std::to_string(next));

        std::vector<ChildProcess*> processes;
        for (RunningJob& decoding : running)
            processes.push_back(&decoding.process());
        ChildProcess::await(processes, stopped.descriptor());
        running.remove_if([&](RunningJob& decoding) { return decoding.deliver(stop); });
    }
}

} // namespace weft
