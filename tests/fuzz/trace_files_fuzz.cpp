#include "core/base/errors.hpp"
#include "core/decoder/ctf/lttng_packets.hpp"
#include "core/decoder/ctf/staging.hpp"
#include "core/decoder/ftrace/cut_file.hpp"
#include "core/decoder/ftrace/page_header.hpp"
#include "core/decoder/ftrace/saved_texts.hpp"

using namespace weft;

/// All that looks into a trace's files before a library does. CTF metadata and trace.dat make good seeds.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const ScratchSpace folder({});
    static const ScratchSpace scratch({});
    const std::filesystem::path file = folder.path() / ctfMetadataName;
    writeFile(file, {data, size});
    ftrace::mendIfCut(file, scratch.path());
    ftrace::missedBefore({data, size}, 8, false);
    ftrace::parseThreadNames({data, size});
    ftrace::parseKernelStrings({data, size});
    ftrace::parseLosses({data, size});
    ctf::LttngPackets({file}).find(0);
    try {
        const CtfMetadata metadata = readCtfMetadata(folder.path());
        ctf::withoutTracerName(metadata);
        ctf::findPacketStarts({data, size}, metadata.uuid());
        findTraces({&file, 1});
    } catch (const OpenError&) {
        return 0;
    }
    return 0;
}
