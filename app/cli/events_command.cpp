#include "app/cli/command_trace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"

namespace weft {

void runEvents(const CommandLine& line) {
    // A mistyped filter is worth knowing of before a long wait.
    const Filter filter = parseFilterOption(line.filter);
    CommandTrace trace(line);
    EventExport query{.range = trace.range(line), .filter = filter, .format = line.format, .write = print};
    query.limit = line.limit.value_or(query.limit);
    trace.ask<std::uint64_t>(requestEventExport, query);
}

} // namespace weft
