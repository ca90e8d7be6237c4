#include "core/base/errors.hpp"
#include "core/import/ctf/staging.hpp"
#include "core/import/ftrace/cut_file.hpp"

using namespace weft;

/// All that looks into a trace's files before a library does. CTF metadata and trace.dat make good seeds.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const ScratchSpace folder({});
    static const ScratchSpace scratch({});
    const std::filesystem::path file = folder.path() / ctfMetadataName;
    writeFile(file, {data, size});
    ftrace::mendIfCut(file, scratch.path());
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
