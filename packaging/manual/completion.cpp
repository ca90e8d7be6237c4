#include "packaging/manual/description.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace weft {

namespace {

constexpr auto bashTemplate = R"(_weft() {{
    local word=$2 previous=$3 command='' options traces
    ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
    case $command in
{}    esac
    if [[ $word == -* || ! $traces ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    else
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(((COMP_CWORD == 1)) && compgen -W '{}' -- "$word"; compgen -f -- "$word")
    fi
}}
complete -F _weft weft
)";

constexpr auto zshTemplate = R"(#compdef weft
local command=
((CURRENT > 2)) && command=$words[2]
case $command in
{}esac
)";

/// One word, for each of the three shells.
std::string shellWord(const std::string& text) {
    return '\'' + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + '\'';
}

template <class Named>
std::string namesOf(const std::vector<Named>& items) {
    return absl::StrJoin(items, " ", [](std::string* text, const Named& item) { *text += item.name; });
}

/// The branches of a shell's `case`: one for each command, and the window for any other word.
std::string branches(const Description& description,
                     std::string (*body)(const Description&, const CommandDescription&)) {
    std::string text;
    for (const CommandDescription& command : description.commands)
        text += fmt::format("    {})\n{}        ;;\n", command.name, body(description, command));
    return text + fmt::format("    *)\n{}        ;;\n", body(description, description.window));
}

std::string bashBranch(const Description&, const CommandDescription& command) {
    std::string text = fmt::format("        options='{}' traces={}\n        case $previous in\n",
                                   namesOf(command.options), command.takesTraces ? "yes" : "");
    for (const OptionDescription& option : command.options) {
        if (!option.choices.empty())
            text +=
                fmt::format("        {}) options='{}' traces= ;;\n", option.name, absl::StrJoin(option.choices, " "));
        else if (!option.value.empty() && !option.takesFile())
            text += fmt::format("        {}) return ;;\n", option.name);
    }
    return text + "        esac\n";
}

std::string zshBranch(const Description& description, const CommandDescription& command) {
    std::string text;
    if (command.name.empty()) {
        text += "        local -a commands=(";
        for (const CommandDescription& each : description.commands)
            text += ' ' + shellWord(each.name + ':' + each.purpose);
        text += " )\n        ((CURRENT == 2)) && _describe command commands\n";
    } else {
        text += "        shift words; ((CURRENT--))\n";
    }
    text += "        _arguments";
    for (const OptionDescription& option : command.options) {
        const std::string action = option.takesFile()       ? "_files"
                                   : option.choices.empty() ? " "
                                                            : '(' + absl::StrJoin(option.choices, " ") + ')';
        text +=
            " \\\n            " + shellWord(fmt::format("{}[{}]{}", option.name, option.purpose,
                                                        option.value.empty() ? "" : ':' + option.value + ':' + action));
    }
    return text + (command.takesTraces ? " '*:trace:_files'\n" : "\n");
}

std::string fishOptions(const CommandDescription& command, const std::string& condition) {
    std::string text;
    for (const OptionDescription& option : command.options) {
        text += fmt::format("complete -c weft -n '{}' -l {} -d {}", condition, option.name.substr(2),
                            shellWord(option.purpose));
        if (!option.value.empty())
            text += option.takesFile() ? " -r" : fmt::format(" -x -a '{}'", absl::StrJoin(option.choices, " "));
        text += '\n';
    }
    return text;
}

} // namespace

std::string bashCompletion(const Description& description) {
    return fmt::format(bashTemplate, branches(description, bashBranch), namesOf(description.commands));
}

std::string zshCompletion(const Description& description) {
    return fmt::format(zshTemplate, branches(description, zshBranch));
}

std::string fishCompletion(const Description& description) {
    std::string text =
        fishOptions(description.window, "not __fish_seen_subcommand_from " + namesOf(description.commands));
    for (const CommandDescription& command : description.commands)
        text += fmt::format("complete -c weft -n __fish_use_subcommand -a {} -d {}\n", command.name,
                            shellWord(command.purpose)) +
                fishOptions(command, "__fish_seen_subcommand_from " + command.name);
    return text;
}

} // namespace weft
