#include "core/decoder/perf/perf_reader.hpp"

#include "core/base/errors.hpp"
#include "core/decoder/ctf/ctf_reader.hpp"
#include "core/import/child_process.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

namespace weft {

namespace fs = std::filesystem;

namespace {

/// perf gives no sign of life while it works, so it is allowed the time that this slow a machine would need.
constexpr std::uint64_t slowestBytesPerSecond = 200'000;
constexpr std::uint64_t leastRoom = 1'000'000;

[[noreturn]] void becomePerf(const fs::path& file, const fs::path& folder, const fs::path& log) {
    const FileDescriptor output(open(log.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    dup2(output.get(), STDOUT_FILENO);
    dup2(output.get(), STDERR_FILENO);
    // It is not to ask servers about the trace's programs, or to keep anything about them.
    unsetenv("DEBUGINFOD_URLS");
    const std::string buildIds = log.parent_path();
    holdParentUntilExit();
    // Without --force, perf refuses a file that another user recorded.
    execlp("perf", "perf", "--buildid-dir", buildIds.c_str(), "data", "convert", "--force", "--to-ctf", folder.c_str(),
           "--input", file.c_str(), nullptr);
    sendToParent({MessageKind::Problem});
    _exit(EXIT_FAILURE);
}

/// The first line that is not a warning.
std::string complaintIn(const fs::path& log) {
    static const RE2 complaint(R"(^\s*(?:Warning:\n.*\s*)*(?:Error:\s*)?(.*?)\.*(?:\n|$))", RE2::Latin1);
    std::string line;
    RE2::PartialMatch(readHead(log, 1000), complaint, &line);
    return line;
}

void convert(const fs::path& file, const fs::path& folder, const fs::path& log) {
    const std::uint64_t bytes = sizeOf(file);
    ChildProcess perf([&] { becomePerf(file, folder, log); },
                      limits::silence(bytes) + std::chrono::seconds(bytes / slowestBytesPerSecond));
    while (!perf.ended()) {
        ChildProcess::await(std::array{&perf});
        while (const std::optional<Message> message = perf.receive())
            if (message->kind == MessageKind::Problem)
                throw OpenError(fmt::format("{} is read with the program perf, which is not installed; on Debian it is "
                                            "in the package linux-perf.",
                                            file.native()));
    }
    if (perf.wasInterrupted())
        exitWithFailure(describeInterruption(perf));
    if (perf.failure().empty() && sizeOf(folder / "metadata") > 0)
        return;
    // perf crashes on a full disk, and does not say why.
    if (fs::space(log.parent_path()).available < leastRoom)
        throw std::system_error(ENOSPC, std::generic_category());
    const std::string reason = complaintIn(log);
    throw OpenError(fmt::format("{} cannot be read, because `perf data convert --to-ctf` {}.", file.native(),
                                reason.empty() ? perf.failure() : "says: " + reason));
}

class PerfTrace final : public TraceReader {
public:
    PerfTrace(const fs::path& file, std::unique_ptr<TraceReader> converted) : converted_(std::move(converted)) {
        description_ = converted_->description();
        problems_ = converted_->problems();
        description_.path = file;
        description_.format = "perf.data";
        for (StreamDescription& stream : description_.streams)
            stream.path = file;
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t stream) override { return converted_->openStream(stream); }

private:
    std::unique_ptr<TraceReader> converted_;
};

} // namespace

std::unique_ptr<TraceReader> openPerf(const TraceLocation& location, const fs::path& scratch) {
    const std::array folder{scratch / "converted"};
    convert(location.path, folder.front(), scratch / "log");
    return std::make_unique<PerfTrace>(location.path, openCtf(findTraces(folder), scratch));
}

} // namespace weft
