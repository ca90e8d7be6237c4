#pragma once

#include "core/scheduler/scheduler.hpp"

#include <map>

namespace weft {

/// A program or library in which calls were recorded.
struct TracedBinary {
    /// On the traced machine.
    std::string path;
    /// In hexadecimal; empty if it was not recorded.
    std::string buildId;
    /// The file that gave its names; empty if none was found.
    std::filesystem::path symbolFile;
    /// Without a file: why not, in a sentence.
    std::string problem;
};

struct FunctionNames {
    /// A function's name for the label of a Call slice or span. Where no symbol tells it, `app+0x11a9`.
    std::string nameOf(std::string_view label) const;

    std::vector<TracedBinary> binaries;
    /// By label.
    std::map<std::string, std::string, std::less<>> names;
};

/// Names all functions that the events read so far enter, so ask again when the trace is complete.
///
/// A binary is looked for in `symbolPaths` (files, or folders that hold it), beside the trace, and at its recorded
/// path. A file whose build id differs from the recorded one is never used, and the recorded path counts only if the
/// ids are equal.
Ticket requestFunctionNames(Scheduler& scheduler, std::vector<std::filesystem::path> symbolPaths,
                            Receiver<std::shared_ptr<const FunctionNames>> receive);

} // namespace weft
