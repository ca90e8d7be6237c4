#include "app/command_line.hpp"

#include "core/base/text.hpp"

#include <CLI/CLI.hpp>

namespace weft {

namespace {

constexpr const char* examples = R"(Examples:
  weft ~/lttng-traces/my-session                  open a trace in the window
  weft my-session --begin +500ms --end +502ms     ... zoomed in
  weft info my-session                            what it holds, and what was lost
  weft events my-session --begin +1s --limit 20
  weft state my-session --at 16:43:17.0234 --format json

A time T is +250ms (from the first event), 1798908197.0234 (seconds on the trace's clock),
16:43:17.0234 or "2027-01-02 16:43:17.0234" (local time).)";

/// Declares the options that several commands share.
class Grammar {
public:
    Grammar(CLI::App& app, CommandLine& line) : app_(app), line_(line) {}

    CLI::App& command(Command command, const std::string& name, const std::string& purpose) {
        CLI::App& sub = *app_.add_subcommand(name, purpose);
        sub.callback([&line = line_, command] { line.command = command; });
        const std::map<std::string, OutputFormat> formats{
            {"text", OutputFormat::Text}, {"json", OutputFormat::Json}, {"csv", OutputFormat::Csv}};
        sub.add_option_function<std::string>(
               "--format", [&line = line_, formats](const std::string& format) { line.format = formats.at(format); },
               "text (the default), json or csv")
            ->transform(CLI::IsMember(formats, CLI::ignore_case).description(""))
            ->type_name("FORMAT");
        return sub;
    }

    CLI::App& traceCommand(Command kind, const std::string& name, const std::string& purpose) {
        CLI::App& sub = command(kind, name, purpose);
        traces(sub)->required();
        return sub;
    }

    CLI::Option* traces(CLI::App& app) {
        const auto take = [&line = line_](const std::vector<std::string>& paths) {
            line.traces.assign(paths.begin(), paths.end());
        };
        return app
            .add_option_function<std::vector<std::string>>("TRACE", take, "A trace, a folder above it, or a file in it")
            ->type_name("");
    }

    void range(CLI::App& app) {
        time(app, "--begin", line_.begin, "From this time");
        time(app, "--end", line_.end, "To this time, which is included");
    }

    CLI::Option* at(CLI::App& app, const std::string& purpose) { return time(app, "--at", line_.at, purpose); }

private:
    static CLI::Option* time(CLI::App& app, const std::string& name, std::string& text, const std::string& purpose) {
        return app.add_option(name, text, purpose)->type_name("T");
    }

    CLI::App& app_;
    CommandLine& line_;
};

void declare(CLI::App& app, CommandLine& line) {
    Grammar grammar(app, line);
    app.require_subcommand(0, 1);
    app.set_version_flag("--version", "weft " WEFT_VERSION);
    grammar.traces(app);
    grammar.range(app);
    grammar.at(app, "Put the cursor at this time");
    app.add_option("--filter", line.filter, "Show the events that match")->type_name("EXPR");
    app.add_option("--view", line.view, "Bring a view to the front")
        ->check(CLI::IsMember({"control-flow", "resources", "events", "statistics"}))
        ->type_name("NAME");
    app.add_option_function<std::string>(
           "--screenshot", [&line](const std::string& path) { line.screenshot = path; },
           "Save the window once it is drawn, and exit")
        ->type_name("FILE.png");

    grammar.traceCommand(Command::Info, "info", "What a trace holds, and what it lacks");

    CLI::App& events = grammar.traceCommand(Command::Events, "events", "List events in time order");
    grammar.range(events);
    events.add_option("--limit", line.limit, "Stop after N events")
        ->check(CLI::Validator(CLI::NonNegativeNumber).description(""))
        ->type_name("N");

    CLI::App& state = grammar.traceCommand(Command::State, "state", "Every CPU and thread at one moment");
    grammar.at(state, "The moment")->required();

    grammar.command(Command::Cache, "cache", "Show the folder of indexes")
        .add_flag("--clear", line.clear, "Remove the indexes that are not open");

    // Last, or each command's help would inherit it.
    app.footer(examples);
}

} // namespace

CommandLine parseCommandLine(int argc, char** argv) {
    CommandLine line;
    CLI::App app("Weft shows what a Linux kernel did. Without a command it opens its window.", "weft");
    declare(app, line);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::exit(app.exit(request));
    } catch (const CLI::ParseError& error) {
        std::cerr << "weft: " << printable(error.what()) << "\nSee weft --help.\n";
        std::exit(WrongCall);
    }
    return line;
}

LaunchOptions parseLaunchOptions(int argc, char** argv) {
    return parseCommandLine(argc, argv);
}

} // namespace weft
