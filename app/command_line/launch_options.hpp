#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace weft {

enum ExitStatus : int { Done = 0, NothingRead = 1, WrongCall = 2 };

/// What `--view` takes: the two timelines, then the names of dockedViews().
inline constexpr std::array viewNames{"control-flow", "resources", "events",    "statistics", "latencies",
                                      "inspector",    "why",       "bookmarks", "properties"};

/// What the command line asks of the window. Texts are as typed, and empty if not given.
struct LaunchOptions {
    std::vector<std::filesystem::path> traces;
    std::string begin;
    std::string end;
    std::string at;
    std::string filter;
    std::string view;
    std::filesystem::path screenshot;
};

/// Ends the program if the arguments are wrong or only ask for help.
LaunchOptions parseLaunchOptions(int argc, char** argv);

} // namespace weft
