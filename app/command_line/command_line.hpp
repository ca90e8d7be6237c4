#pragma once

#include "app/command_line/launch_options.hpp"
#include "core/export/event_export.hpp"
#include "core/queries/thread_choice.hpp"

namespace CLI {
class App;
}

namespace weft {

enum class Command : std::uint8_t { Window, Info, Events, State, Stats, Latency, Why, Bookmarks, Cache };

/// A checked command line. Times and filters stay text, since their meaning depends on the trace.
struct CommandLine : LaunchOptions {
    Command command = Command::Window;
    OutputFormat format = OutputFormat::Text;
    std::optional<std::uint64_t> limit;
    bool clear = false;
    ThreadChoice thread;
    std::optional<std::uint32_t> cpu;
    std::string table;
    std::optional<std::string> groupBy;
    std::string latencyKind;
    std::string name;
    std::optional<std::size_t> top;
};

/// Has `app` fill `line`. The help, the manual page and the shells' completion all come from this.
void declareGrammar(CLI::App& app, CommandLine& line);

/// Throws an InputError that shows the place.
Filter parseFilterOption(const std::string& text);

/// Ends the program if the arguments are wrong or only ask for help.
CommandLine parseCommandLine(int argc, char** argv);

} // namespace weft
