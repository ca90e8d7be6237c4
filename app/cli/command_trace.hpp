#pragma once

#include "app/command_line/command_line.hpp"
#include "core/scheduler/blocking_trace.hpp"

namespace weft {

/// The traces that a command names, read to their end. Progress and problems go to standard error, and so do warnings
/// of times, filters and subjects that do not fit the traces.
class CommandTrace : public BlockingTrace {
public:
    explicit CommandTrace(const CommandLine& line);

    /// From the first event to the last.
    TimeRange whole() const { return status().read.value_or(TimeRange()); }
    // These throw InputError.
    Timestamp time(const std::string& text) const;
    /// What --begin and --end leave of the whole.
    TimeRange range(const CommandLine& line) const;

private:
    void warnOfTimes(const CommandLine& line) const;
    /// Throws InputError for a fault.
    void warnOfFilter(const Filter& filter);
    void warnOfGrouping(const std::string& subjects);
};

} // namespace weft
