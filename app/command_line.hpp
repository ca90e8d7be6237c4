#pragma once

#include "app/window/launch_options.hpp"
#include "core/queries/event_export.hpp"

namespace weft {

enum ExitStatus : int { Done = 0, NothingRead = 1, WrongCall = 2 };

enum class Command : std::uint8_t { Window, Info, Events, State, Cache };

/// A checked command line. Times and filters stay text, since their meaning depends on the trace.
struct CommandLine : LaunchOptions {
    Command command = Command::Window;
    OutputFormat format = OutputFormat::Text;
    std::optional<std::uint64_t> limit;
    bool clear = false;
};

/// Ends the program if the arguments are wrong or only ask for help.
CommandLine parseCommandLine(int argc, char** argv);

} // namespace weft
