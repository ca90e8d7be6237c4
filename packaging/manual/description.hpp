#pragma once

#include <string>
#include <vector>

namespace weft {

struct OptionDescription {
    /// "--begin"
    std::string name;
    /// What stands for its value, such as "T". Empty for a flag.
    std::string value;
    /// Empty if the value is free.
    std::vector<std::string> choices;
    std::string purpose;
    bool isRequired = false;

    bool takesFile() const { return value.starts_with("FILE"); }
};

struct CommandDescription {
    /// Empty for the window.
    std::string name;
    std::string purpose;
    std::vector<OptionDescription> options;
    bool takesTraces = false;
};

/// The command line in the terms that a manual page and a shell need.
struct Description {
    CommandDescription window;
    std::vector<CommandDescription> commands;
    /// The end of the help: headings that end in a colon, each above its indented lines.
    std::string footer;
};

std::string manualPage(const Description& description);
std::string bashCompletion(const Description& description);
std::string zshCompletion(const Description& description);
std::string fishCompletion(const Description& description);

} // namespace weft
