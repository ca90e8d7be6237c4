#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/store/cache.hpp"

namespace weft {

void runCache(const CommandLine& line) {
    const Cache cache;
    // This also removes what a killed program has left, which would not be counted.
    cache.shrinkTo(line.clear ? 0 : Cache::defaultSizeLimit);
    const std::vector<Cache::Entry> entries = cache.entries();
    std::uint64_t bytes = 0;
    for (const Cache::Entry& entry : entries)
        bytes += entry.bytes;

    if (line.format == OutputFormat::Json)
        return printJson({{"folder", cache.folder().native()},
                          {"files", entries.size()},
                          {"bytes", bytes},
                          {"limit_bytes", Cache::defaultSizeLimit}});
    Table table({{"Folder", "folder"}, {"Files", "files"}, {"Size", "bytes"}, {"Limit", "limit_bytes"}});
    table.add({Cell::ofText(cache.folder().native()), Cell::ofCount(entries.size()), Cell::ofBytes(bytes),
               Cell::ofBytes(Cache::defaultSizeLimit)});
    table.print(line.format);
}

} // namespace weft
