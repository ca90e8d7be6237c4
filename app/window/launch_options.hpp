#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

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
