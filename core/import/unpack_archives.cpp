#include "core/base/errors.hpp"
#include "core/import/decoder_process.hpp"
#include "core/import/files.hpp"
#include "core/store/scratch_space.hpp"

#include <fmt/format.h>

#include <array>

namespace weft {

namespace fs = std::filesystem;

namespace {

/// Download pages put an archive into another.
constexpr int mostArchivesInOneAnother = 2;

void unpack(const fs::path& file, const fs::path& folder, UnpackedArchive& archive, const std::stop_token& stop) {
    const std::unique_ptr<ChildProcess> decoder = startDecoder({{{TraceFormat::Archive, file}}, folder}, sizeOf(file));
    const StopSignal stopped(stop);
    const auto sentence = [&](std::string_view end) { return fmt::format("{} {}.", archive.file.native(), end); };
    while (!stop.stop_requested() && !decoder->ended()) {
        ChildProcess::await(std::array{decoder.get()}, stopped.descriptor());
        while (const std::optional<Message> message = decoder->receive()) {
            if (message->kind == MessageKind::Failure)
                throw OpenError(std::string(message->body));
            if (message->kind == MessageKind::Problem)
                throw OpenError(sentence(message->body));
            if (message->kind == MessageKind::Result && !message->body.empty())
                archive.problem = sentence(message->body);
        }
    }
    if (!decoder->failure().empty())
        throw OpenError(sentence("cannot be unpacked: the decoder " + decoder->failure()));
}

std::vector<TraceLocation> tracesIn(const fs::path& file, const fs::path& cacheFolder, const std::stop_token& stop) {
    const auto archive = std::make_shared<UnpackedArchive>(file, cacheFolder);
    const std::array contents{archive->contents()};
    fs::path source = file;
    fs::path target = contents.front();
    for (int depth = 1; depth <= mostArchivesInOneAnother; ++depth) {
        unpack(source, target, *archive, stop);
        std::vector<TraceLocation> found;
        try {
            found = findTraces(contents, stop);
        } catch (const OpenError&) {
            break;
        }
        if (stop.stop_requested())
            return {};
        if (found.front().format != TraceFormat::Archive) {
            for (TraceLocation& location : found)
                location.archive = archive;
            return found;
        }
        // Its contents take its place, so that their paths read well.
        target = found.front().path;
        source = archive->scratch.path() / fmt::format("inner-{}", target.filename().native());
        fs::rename(target, source);
    }
    throw OpenError(archive->problem.empty() ? fmt::format("{} holds no trace.", file.native()) : archive->problem);
}

} // namespace

std::vector<TraceLocation> unpackArchives(std::span<const TraceLocation> locations, const fs::path& cacheFolder,
                                          const std::stop_token& stop) {
    std::vector<TraceLocation> unpacked;
    for (const TraceLocation& location : locations) {
        if (location.format == TraceFormat::Archive)
            std::ranges::move(tracesIn(location.path, cacheFolder, stop), std::back_inserter(unpacked));
        else
            unpacked.push_back(location);
    }
    return unpacked;
}

} // namespace weft
