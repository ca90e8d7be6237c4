#include "app/command_line/version.hpp"
#include "packaging/manual/description.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

namespace weft {

namespace {

constexpr auto pageTemplate = R"(.TH WEFT 1 "" "Weft {version}"
.nh
.ad l
.SH NAME
weft \- view and query Linux kernel traces
.SH SYNOPSIS
{synopsis}.SH DESCRIPTION
{purpose}
It reads the recordings of LTTng, perf and trace\-cmd.
.PP
.I TRACE
is a trace, a folder above one, a file inside one, or an archive. Several are merged by time.
The first open decodes a trace into an index, which later ones reuse. Nothing is written into a trace.
.PP
.I EXPR
is a filter, such as
.BR "comm == gzip && fields.ret < 0" .
In the window,
.B ?
lists the keys.
.SH OPTIONS
{options}.SH COMMANDS
They need no display.
{commands}{footer}.SH EXIT STATUS
.TP
0
Done, even if a damaged trace was only read in part.
.TP
1
Nothing could be read, there is no display, or the output could not be written.
.TP
2
A wrong call.
.SH FILES
.TP
.I $XDG_CACHE_HOME/weft
Indexes, which can be removed at any time.
.TP
.I $XDG_DATA_HOME/weft
Bookmarks, notes, saved filters, and how each trace was left.
.TP
.I $XDG_CONFIG_HOME/weft
The layout and colours of the window.
.SH SEE ALSO
.BR lttng (1),
.BR perf (1),
.BR trace\-cmd (1),
.BR babeltrace2 (1)
.PP
The manual begins in
.I share/doc/weft/README.md
under the prefix of the installation, which is
.I /usr
for the Debian package. The demo trace is
.I share/weft/demo
there.
)";

std::string escaped(const std::string& text) {
    return absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}});
}

std::string usage(const OptionDescription& option) {
    return fmt::format("\\fB{}\\fR{}", escaped(option.name),
                       option.value.empty() ? "" : " \\fI" + option.value + "\\fR");
}

std::string synopsis(const CommandDescription& command) {
    std::string text = command.name.empty() ? "\\fBweft\\fR [\\fITRACE\\fR...]"
                                            : fmt::format(".br\n\\fBweft {}\\fR{}", command.name,
                                                          command.takesTraces ? " \\fITRACE\\fR..." : "");
    for (const OptionDescription& option : command.options)
        if (option.isRequired)
            text += ' ' + usage(option);
    return text + " [\\fIOPTION\\fR...]\n";
}

std::string optionList(const CommandDescription& command) {
    std::string text;
    for (const OptionDescription& option : command.options)
        if (option.name != "--help" || command.name.empty())
            text +=
                fmt::format(".TP\n{}\n{}{}{}\n", usage(option), escaped(option.purpose),
                            option.choices.empty() ? "" : ". One of: ", escaped(absl::StrJoin(option.choices, ", ")));
    return text;
}

std::string footerSections(const std::string& footer) {
    std::string text;
    for (const std::string& section : std::vector<std::string>(absl::StrSplit(footer, "\n\n"))) {
        const std::pair<std::string, std::string> parts = absl::StrSplit(section, absl::MaxSplits(":\n  ", 1));
        text += fmt::format(".SH {}\n.EX\n{}\n.EE\n", absl::AsciiStrToUpper(parts.first),
                            absl::StrReplaceAll(escaped(parts.second), {{"\n  ", "\n"}}));
    }
    return text;
}

} // namespace

std::string manualPage(const Description& description) {
    std::string synopses = synopsis(description.window);
    std::string commands;
    for (const CommandDescription& command : description.commands) {
        synopses += synopsis(command);
        commands += fmt::format(".SS weft {}\n{}.\n{}", command.name, escaped(command.purpose), optionList(command));
    }
    return fmt::format(fmt::runtime(pageTemplate), fmt::arg("version", version), fmt::arg("synopsis", synopses),
                       fmt::arg("purpose", escaped(description.window.purpose)),
                       fmt::arg("options", optionList(description.window)), fmt::arg("commands", commands),
                       fmt::arg("footer", footerSections(description.footer)));
}

} // namespace weft
