#include "core/base/errors.hpp"
#include "core/decoder/ltt/ltt_reader.hpp"

#include <array>

using namespace weft;

namespace {

struct CheckedOutput : StreamOutput {
    void addBlock(const EncodedBlock& block) override {
        if (block.summary.items == 0 || block.summary.range.begin < std::exchange(end, block.summary.range.end))
            std::abort();
    }
    void addProblem(const std::string&) override {}

    Timestamp end = Timestamp::min();
};

} // namespace

/// The input serves as both files, so a metadata file followed by a kernel file makes a good seed.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::array files{LttFile{"metadata_0", {data, size}}, LttFile{"kernel_0", {data, size}}};
    try {
        const std::unique_ptr<TraceReader> trace = openLtt("trace", files);
        BlockBuilder builder(trace->description().types);
        for (std::uint32_t index = 0; index < trace->description().streams.size(); ++index) {
            CheckedOutput output;
            StreamWriter writer(builder, output, 0);
            writer.takeTurn();
            for (const std::unique_ptr<StreamReader> stream = trace->openStream(index); stream->read(writer);) {
            }
            writer.finish();
        }
    } catch (const OpenError&) {
        return 0;
    }
    return 0;
}
