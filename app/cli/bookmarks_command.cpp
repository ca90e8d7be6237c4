#include "app/cli/command_trace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/workspace/trace_identity.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

namespace weft {

namespace {

std::optional<Tid> tidOf(const Bookmark& bookmark) {
    return bookmark.thread ? std::optional(bookmark.thread->tid) : std::nullopt;
}

std::string threadNameOf(const Bookmark& bookmark) {
    return bookmark.thread ? bookmark.thread->name : std::string();
}

void printAsJson(const std::vector<Bookmark>& bookmarks) {
    JsonValue list = JsonValue::array();
    for (const Bookmark& bookmark : bookmarks)
        list.push_back({{"title", bookmark.title},
                        {"note", bookmark.note},
                        {"begin_ns", toNs(bookmark.range.begin)},
                        {"end_ns", toNs(bookmark.range.end)},
                        {"host", jsonOf(bookmark.host)},
                        {"tid", jsonOf(tidOf(bookmark))},
                        {"name", jsonOf(threadNameOf(bookmark))}});
    printJson({{"bookmarks", list}});
}

void printCsv(const std::vector<Bookmark>& bookmarks) {
    Table table(
        {{"", "title"}, {"", "note"}, {"", "begin_ns"}, {"", "end_ns"}, {"", "host"}, {"", "tid"}, {"", "name"}});
    for (const Bookmark& bookmark : bookmarks)
        table.add({Cell::ofText(bookmark.title), Cell::ofText(bookmark.note), Cell::ofTime(bookmark.range.begin),
                   Cell::ofTime(bookmark.range.end), Cell::ofText(bookmark.host), Cell::ofId(tidOf(bookmark)),
                   Cell::ofText(threadNameOf(bookmark))});
    table.print(OutputFormat::Csv);
}

std::string placeOf(const Bookmark& bookmark, const TraceIdentity& identity) {
    std::string place = formatSeconds(bookmark.range.begin);
    if (bookmark.range.begin != bookmark.range.end)
        place += " for " + formatDuration(bookmark.range.length());
    if (bookmark.thread)
        place += fmt::format(", {} ({})", bookmark.thread->name, bookmark.thread->tid);
    if (std::ranges::any_of(identity.parts, [&](const TracePart& part) { return part.host != bookmark.host; }))
        place += " on " + bookmark.host;
    return identity.covers(bookmark.range) ? place : place + ", outside this trace";
}

void printText(const std::vector<Bookmark>& bookmarks, const TraceIdentity& identity) {
    if (bookmarks.empty())
        print("No bookmarks. Press B in the window to set one.\n");
    for (const Bookmark& bookmark : bookmarks) {
        print(fmt::format("{}{}\n  {}\n", &bookmark == &bookmarks.front() ? "" : "\n",
                          bookmark.title.empty() ? "Untitled" : printable(bookmark.title),
                          printable(placeOf(bookmark, identity))));
        if (!bookmark.note.empty())
            for (const std::string& line : std::vector<std::string>(absl::StrSplit(bookmark.note, '\n')))
                print("  " + printable(line) + '\n');
    }
}

} // namespace

void runBookmarks(const CommandLine& line) {
    CommandTrace trace(line);
    const auto identity = trace.ask<TraceIdentity>(requestTraceIdentity, userDataFolder());
    const TraceWorkspace workspace(identity);
    for (const std::string& problem : workspace.problems())
        complain(problem);
    switch (line.format) {
    case OutputFormat::Json: return printAsJson(workspace.bookmarks());
    case OutputFormat::Csv: return printCsv(workspace.bookmarks());
    case OutputFormat::Text: return printText(workspace.bookmarks(), identity);
    }
}

} // namespace weft
