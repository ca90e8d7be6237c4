#pragma once

#include "core/store/block_format.hpp"
#include "core/store/scratch_space.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>

// From the paths that a user gave to blocks of events. The steps throw OpenError if nothing can be read.

namespace weft {

enum class TraceFormat : std::uint8_t { Ctf, Ftrace, Perf, Ltt, Archive };

/// Its files are there for as long as this object is.
struct UnpackedArchive {
    UnpackedArchive(std::filesystem::path archive, const std::filesystem::path& cacheFolder)
        : file(std::move(archive)), scratch(cacheFolder) {}

    std::filesystem::path contents() const { return scratch.path() / "contents"; }

    std::filesystem::path file;
    ScratchSpace scratch;
    /// A sentence, if only a part could be unpacked.
    std::string problem;
};

/// A folder or file that holds a trace, or one chunk of a trace.
struct TraceLocation {
    TraceFormat format = TraceFormat::Ctf;
    std::filesystem::path path;
    /// Every file that its events depend on. While none of them changes, its index is valid.
    std::vector<std::filesystem::path> files;
    /// If set, the paths lie in its contents, and it is the archive's file that the events depend on.
    std::shared_ptr<const UnpackedArchive> archive;
};

/// The locations that make up one trace.
using TraceSource = std::vector<TraceLocation>;

/// Takes one trace. Calls come from one thread at a time; describe() is first, and is not left out.
class ImportSink {
public:
    virtual ~ImportSink() = default;

    /// A trace that cannot be read at all is described without streams, and has a problem.
    virtual void describe(TraceDescription description) = 0;
    /// The next block of `TraceDescription::streams[stream]`.
    virtual void addBlock(std::uint32_t stream, const EncodedBlock& block) = 0;
    virtual void endStream(std::uint32_t stream) = 0;
    /// Something was left out. The sentence names the file.
    virtual void addProblem(std::string sentence) = 0;
    /// The share of the trace's bytes that has been decoded, from 0 to 1.
    virtual void setProgress(double share) = 0;
};

struct ImportTask {
    TraceSource source;
    ImportSink* sink = nullptr;
};

/// Lists what lies at or under `paths`, each location once and in a fixed order. It runs on every open, so it only
/// looks at names and first bytes. After a stop it lists nothing.
std::vector<TraceLocation> findTraces(std::span<const std::filesystem::path> paths, const std::stop_token& stop = {});

/// Replaces each archive by the traces in it.
std::vector<TraceLocation> unpackArchives(std::span<const TraceLocation> locations,
                                          const std::filesystem::path& cacheFolder, const std::stop_token& stop);

/// Joins the chunks and copies of each trace, in a fixed order.
std::vector<TraceSource> groupTraces(std::span<const TraceLocation> locations, const std::stop_token& stop);

/// Decodes the traces side by side in about `decoders` processes, and returns when all streams have ended or `stop` is
/// set. Streams advance together in time, so that their beginning can be merged while the rest is decoded.
/// The sinks are called on this thread. Files that are needed meanwhile go to a ScratchSpace in `cacheFolder`.
void decodeTraces(std::span<const ImportTask> tasks, unsigned decoders, const std::stop_token& stop,
                  const std::filesystem::path& cacheFolder = {});

} // namespace weft
