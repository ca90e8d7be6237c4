#include "app/command_line/command_line.hpp"

#include "app/command_line/version.hpp"
#include "core/analysis/latency/latency.hpp"
#include "core/analysis/statistics/statistics.hpp"
#include "core/base/text.hpp"

#include <CLI/CLI.hpp>

namespace weft {

namespace {

constexpr const char* examples = R"(Examples:
  weft                                  # the start page, with a demo
  weft my-session                       # a trace in the window
  weft my-session --begin +500ms --end +502ms
  weft info my-session                  # what it holds, and what it lost
  weft events my-session --begin +1s --limit 20
  weft state my-session --at +1s --format json
  weft stats my-session --table syscalls --comm gzip
  weft latency my-session --kind wakeup --top 5
  weft why my-session --comm control-loop --at +1.2s

Times:
  +250ms                      from the first event, in ns, us, ms or s
  1798908197.0234             seconds on the trace's clock
  16:43:17.0234               local time
  "2027-01-02 16:43:17.0234"  local time and date)";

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
               "How to print the result (default: text)")
            ->transform(CLI::IsMember(formats, CLI::ignore_case))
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
            .add_option_function<std::vector<std::string>>("TRACE", take,
                                                           "A trace, a folder above it, a file in it, or an archive")
            ->type_name("");
    }

    void range(CLI::App& app) {
        time(app, "--begin", line_.begin, "From this time");
        time(app, "--end", line_.end, "To this time, which is included");
    }

    CLI::Option* at(CLI::App& app, const std::string& purpose) { return time(app, "--at", line_.at, purpose); }

    void thread(CLI::App& app) {
        app.add_option("--tid", line_.thread.tid, "The thread with this TID")->type_name("N");
        app.add_option("--pid", line_.thread.pid, "The threads of the process with this PID")->type_name("N");
        app.add_option("--comm", line_.thread.comm, "The thread with this name")->type_name("NAME");
        app.add_option("--host", line_.thread.host, "Its host, where there are several")->type_name("NAME");
    }

    /// The part of the trace that `stats` and `latency` are about.
    void scope(CLI::App& app) {
        range(app);
        thread(app);
        app.add_option("--cpu", line_.cpu, "Only what happened on this CPU")
            ->check(CLI::Range(0U, maxCpus - 1).description(""))
            ->type_name("N");
    }

    void top(CLI::App& app, const std::string& purpose) {
        app.add_option("--top", line_.top, purpose)->check(CLI::Range(0, 1'000'000).description(""))->type_name("N");
    }

private:
    static CLI::Option* time(CLI::App& app, const std::string& name, std::string& text, const std::string& purpose) {
        return app.add_option(name, text, purpose)->type_name("T");
    }

    CLI::App& app_;
    CommandLine& line_;
};

/// Accepts the `name` of one of `items`, in any letter case.
template <class Items>
CLI::Validator oneOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items)
        names.emplace_back(item.name);
    return CLI::IsMember(names, CLI::ignore_case);
}

void declareAnalyses(Grammar& grammar, CommandLine& line) {
    CLI::App& stats = grammar.traceCommand(Command::Stats, "stats", "Totals by thread, CPU, call, disk and more");
    grammar.scope(stats);
    stats.add_option("--table", line.table, "Only this table")->transform(oneOf(statisticsTables))->type_name("NAME");
    stats.add_option("--group-by", line.groupBy, "Count events by these subjects instead, such as comm,fields.ret")
        ->type_name("SUBJECT,...")
        ->excludes("--table");
    stats.add_option("--filter", line.filter, "Count only the events that match")
        ->type_name("EXPR")
        ->needs("--group-by");
    grammar.top(stats, "Rows of each table in text (default: 10, or all with --table)");

    CLI::App& latency = grammar.traceCommand(Command::Latency, "latency", "How long things took, and the worst cases");
    latency.add_option("--kind", line.latencyKind, "What to measure")
        ->transform(oneOf(latencyKinds))
        ->type_name("KIND")
        ->required();
    grammar.scope(latency);
    latency.add_option("--name", line.name, "Only this call, handler, disk or function")->type_name("NAME");
    grammar.top(latency, "Worst cases to list (default: 10)");

    CLI::App& why = grammar.traceCommand(Command::Why, "why", "What a thread waited for, through other threads");
    grammar.thread(why);
    grammar.range(why);
    grammar.at(why, "Explain the whole wait around this time")->excludes("--begin", "--end");
    grammar.top(why, "Causes to list in text (default: 10)");
}

} // namespace

void declareGrammar(CLI::App& app, CommandLine& line) {
    Grammar grammar(app, line);
    app.name("weft");
    app.description("Weft shows what a Linux kernel did. Without a command it opens its window.");
    app.require_subcommand(0, 1);
    app.set_version_flag("--version", std::string("weft ") + version + "\nBuilt with:\n" + libraryVersions,
                         "Print the versions of Weft and its libraries");
    grammar.traces(app);
    grammar.range(app);
    grammar.at(app, "Put the cursor at this time");
    app.add_option("--filter", line.filter, "Show the events that match")->type_name("EXPR");
    app.add_option("--view", line.view, "Bring a view to the front")
        ->check(CLI::IsMember(std::vector<std::string>(viewNames.begin(), viewNames.end())))
        ->type_name("NAME");
    app.add_option_function<std::string>(
           "--screenshot", [&line](const std::string& path) { line.screenshot = path; },
           "Save the window once it is drawn, and exit")
        ->type_name("FILE.png");

    grammar.traceCommand(Command::Info, "info", "What a trace holds, and what it lacks");

    CLI::App& events = grammar.traceCommand(Command::Events, "events", "List events in time order");
    grammar.range(events);
    events.add_option("--filter", line.filter, "Only those that match, such as 'comm == gzip && fields.ret < 0'")
        ->type_name("EXPR");
    events.add_option("--limit", line.limit, "Stop after N events")
        ->check(CLI::Validator(CLI::NonNegativeNumber).description(""))
        ->type_name("N");

    CLI::App& state = grammar.traceCommand(Command::State, "state", "Every CPU and thread at one moment");
    grammar.at(state, "The moment")->required();

    declareAnalyses(grammar, line);

    grammar.traceCommand(Command::Bookmarks, "bookmarks", "List the bookmarks and notes that were saved for a trace");

    grammar.command(Command::Cache, "cache", "Show or clear the folder of indexes")
        .add_flag("--clear", line.clear, "Remove the indexes that are not open");

    // Last, or each command's help would inherit it.
    app.footer(examples);
}

Filter parseFilterOption(const std::string& text) {
    try {
        return Filter::parse(text);
    } catch (const FilterError& error) {
        throw InputError(error.withCaret(text));
    }
}

CommandLine parseCommandLine(int argc, char** argv) {
    CommandLine line;
    CLI::App app;
    declareGrammar(app, line);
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
