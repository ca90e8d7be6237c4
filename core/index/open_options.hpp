#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace weft {

struct OpenOptions {
    std::vector<std::filesystem::path> paths;
    /// 0 for one per core.
    unsigned decoders = 0;
    /// Events from one checkpoint to the next.
    std::uint64_t checkpointInterval = 25'000;
    /// Empty for `$XDG_CACHE_HOME/weft`.
    std::filesystem::path cacheFolder;
    /// If set, the first pass takes each step only if this allows it, given the events so far. Requests are answered
    /// meanwhile. It is called from the scheduler's thread.
    std::function<bool(std::uint64_t events)> mayRead;
};

} // namespace weft
