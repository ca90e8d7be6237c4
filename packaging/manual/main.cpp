// Writes the manual page and the shells' completion into the current folder, from the command line's own grammar.

#include "app/command_line/command_line.hpp"
#include "packaging/manual/description.hpp"

#include <CLI/CLI.hpp>
#include <absl/strings/str_split.h>
#include <fmt/os.h>

using namespace weft;

namespace {

OptionDescription describe(const CLI::Option& option) {
    OptionDescription description{
        .name = option.get_name(), .purpose = option.get_description(), .isRequired = option.get_required()};
    if (option.get_expected_min() > 0) {
        // CLI11 tells an option's choices only in its type's name, as in "NAME:{one,other}".
        const std::pair<std::string, std::string> type = absl::StrSplit(option.get_type_name(), ':');
        description.value = type.first;
        description.choices = absl::StrSplit(type.second, absl::ByAnyChar("{,}"), absl::SkipEmpty());
    }
    return description;
}

CommandDescription describe(const CLI::App& command) {
    CommandDescription description{command.get_parent() ? command.get_name() : "", command.get_description()};
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional())
            description.takesTraces = true;
        else
            description.options.push_back(describe(*option));
    }
    return description;
}

} // namespace

int main() try {
    CommandLine line;
    CLI::App app;
    declareGrammar(app, line);
    Description description{describe(app), {}, app.get_footer()};
    for (const CLI::App* command : app.get_subcommands({}))
        description.commands.push_back(describe(*command));

    fmt::output_file("weft.1").print("{}", manualPage(description));
    fmt::output_file("weft.bash").print("{}", bashCompletion(description));
    fmt::output_file("_weft").print("{}", zshCompletion(description));
    fmt::output_file("weft.fish").print("{}", fishCompletion(description));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
