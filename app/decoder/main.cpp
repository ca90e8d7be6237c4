// The decoder of one trace. Weft starts it, so that no library's crash can take the window along.

#include "core/base/errors.hpp"
#include "core/decoder/archive/unpack.hpp"
#include "core/decoder/ctf/ctf_reader.hpp"
#include "core/decoder/ftrace/ftrace_reader.hpp"
#include "core/decoder/ltt/ltt_reader.hpp"
#include "core/decoder/perf/perf_reader.hpp"
#include "core/decoder/supervisor.hpp"
#include "core/import/child_process.hpp"
#include "core/import/limits.hpp"

#include <sys/resource.h>

using namespace weft;

namespace {

void setLimit(decltype(RLIMIT_CORE) resource, rlim_t wanted) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    setrlimit(resource, &limit);
}

std::unique_ptr<TraceReader> openReader(const DecodeRequest& request) {
    switch (request.source.front().format) {
    case TraceFormat::Ctf: return openCtf(request.source, request.scratch);
    case TraceFormat::Ftrace: return openFtrace(request.source.front(), request.scratch);
    case TraceFormat::Perf: return openPerf(request.source.front(), request.scratch);
    case TraceFormat::Ltt: return openLtt(request.source.front());
    case TraceFormat::Archive: break;
    }
    return nullptr;
}

void unpack(const DecodeRequest& request) {
    try {
        sendToParent({MessageKind::Result, 0, unpackArchive(request.source.front().path, request.scratch)});
    } catch (const OpenError& error) {
        sendToParent({MessageKind::Problem, 0, error.what()});
    }
}

[[noreturn]] void decode(const DecodeRequest& request) {
    std::unique_ptr<TraceReader> reader;
    try {
        reader = openReader(request);
    } catch (const OpenError& error) {
        sendToParent({MessageKind::Description, 0, packDescription({.path = request.source.front().path})});
        sendToParent({MessageKind::Problem, 0, error.what()});
    }
    if (reader) {
        sendToParent({MessageKind::Description, 0, packDescription(reader->description())});
        for (const std::string& problem : reader->problems())
            sendToParent({MessageKind::Problem, 0, problem});
        superviseWorkers(*reader, request.workers, limits::silence(0));
    }
    sendProgress(1);
    _exit(EXIT_SUCCESS);
}

} // namespace

int main() {
    if (isatty(STDIN_FILENO) != 0) {
        std::fputs("This program is a part of weft, which starts it when needed.\n", stderr);
        return 2;
    }
    const std::string input = connectToParent();
    setLimit(RLIMIT_NOFILE, RLIM_INFINITY);
    setLimit(RLIMIT_CORE, 0);
#ifndef WEFT_SANITIZED
    setLimit(RLIMIT_DATA, limits::decoderMemoryBytes);
#endif
    try {
        const DecodeRequest request = unpackRequest(input);
        std::filesystem::create_directory(request.scratch);
        if (request.source.front().format == TraceFormat::Archive)
            unpack(request);
        else
            decode(request);
    } catch (const std::system_error& error) {
        exitWithFailure(error);
    } catch (const std::exception& error) {
        exitWithFailure(error.what());
    }
}
