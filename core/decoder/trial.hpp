#pragma once

#include "core/import/child_process.hpp"

namespace weft {

/// Work that may crash or hang in a library. It runs in a fork, alongside the caller.
class Trial {
public:
    Trial(const std::function<std::string()>& work, std::chrono::seconds patience);

    /// What the work returned. Throws OpenError with the words of the one that the work threw, or with how it died.
    /// If it was killed from outside, nothing is known of the trace, and the import ends.
    std::string result();

private:
    ChildProcess process_;
};

} // namespace weft
