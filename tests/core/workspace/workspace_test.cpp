#include "core/workspace/trace_workspace.hpp"
#include "core/workspace/user_library.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <fstream>
#include <sstream>
#include <thread>

using namespace weft;
using namespace weft::test;

namespace fs = std::filesystem;

namespace {

const TraceIdentity oneTrace{{{.name = "a"}}};

Bookmark bookmarkAt(std::int64_t time, std::string note = {}) {
    return {.range = {timestampFromNs(time), timestampFromNs(time)}, .note = std::move(note)};
}

std::string contentOf(const fs::path& file) {
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    return content.str();
}

fs::path writeTraceFile(const ScratchFolder& folder, std::string_view content) {
    fs::create_directories(folder.path() / "traces");
    fs::path file = folder.path() / "traces/a.json";
    std::ofstream(file) << content;
    return file;
}

} // namespace

TEST_CASE("A trace's bookmarks and view come back whole", "[workspace]") {
    const ScratchFolder folder;
    const ThreadKey thread{"web", 7, timestampFromNs(1798908197023400001), "gzip"};
    Bookmark bookmark{"", {timestampFromNs(1798908197023400001), Timestamp::max()}, "é", "a\n\"b\"", thread, "web"};
    const ViewSettings view{
        bookmark.range,    timestampFromNs(-1), "tid == 7",        {thread}, {{"web", 8, {}, "", timestampFromNs(3)}},
        {thread, {"", 9}}, {"/a", "/\xff"},     {{"sort", "name"}}};
    TraceWorkspace first(oneTrace, folder.path() / "new");
    bookmark.id = first.saveBookmark(bookmark);
    first.removeBookmark(first.saveBookmark(bookmarkAt(1)));
    first.updateView([&](ViewSettings& settings) { settings = view; });

    const TraceWorkspace second(oneTrace, folder.path() / "new");
    CHECK(second.bookmarks() == std::vector{bookmark});
    CHECK(second.view() == view);
    CHECK(second.problems().empty());
    CHECK(fs::status(folder.path() / "new").permissions() == fs::perms::owner_all);
}

TEST_CASE("The first version's file opens, and keys from later releases survive", "[workspace]") {
    const ScratchFolder folder;
    const fs::path file = writeTraceFile(folder, "\ufeff"
                                                 R"({"version": 1, "later": 1,
        "bookmarks": {"x": {"begin_ns": 5, "end_ns": 6, "title": "t", "note": "n", "thread": null, "colour": "red"}},
        "view": {"range": {"begin_ns": 1, "end_ns": 9}, "cursor_ns": 4, "filter": "f", "hidden": [], "order": [],
                 "pinned": [{"host": "h", "tid": 7, "birth_ns": null, "name": "gzip"}], "symbol_paths": ["/s"]}})");
    TraceWorkspace workspace(oneTrace, folder.path());
    Bookmark bookmark{"x", {timestampFromNs(5), timestampFromNs(6)}, "t", "n"};
    CHECK(workspace.bookmarks() == std::vector{bookmark});
    CHECK(workspace.view() == ViewSettings{.range = TimeRange{timestampFromNs(1), timestampFromNs(9)},
                                           .cursor = timestampFromNs(4),
                                           .filter = "f",
                                           .pinned = {{"h", 7, std::nullopt, "gzip"}},
                                           .symbolPaths = {"/s"}});
    bookmark.note = "changed";
    workspace.saveBookmark(bookmark);
    for (const char* word : {"changed", "later", "red"})
        CHECK(contentOf(file).find(word) != std::string::npos);
}

TEST_CASE("Two windows on one trace lose nothing", "[workspace]") {
    const ScratchFolder folder;
    const auto work = [&](Tid first) {
        TraceWorkspace workspace(oneTrace, folder.path());
        UserLibrary library(folder.path());
        for (Tid tid = first; tid < first + 10; ++tid) {
            workspace.saveBookmark(bookmarkAt(tid));
            workspace.updateView([&](ViewSettings& view) { view.pinned.push_back({"", tid}); });
            library.saveFilter(std::to_string(tid), "x");
        }
    };
    TraceWorkspace idle(oneTrace, folder.path());
    {
        const std::jthread other(work, 100);
        work(200);
    }
    idle.updateView([](ViewSettings& view) { view = {.filter = "f", .pinned = {{"", 1}}}; });
    CHECK(idle.bookmarks().size() == 20);
    CHECK(idle.view().pinned.size() == 21);
    CHECK(TraceWorkspace(oneTrace, folder.path()).view() == idle.view());
    CHECK(UserLibrary(folder.path()).content().savedFilters.size() == 20);
}

TEST_CASE("Adding a trace hides no bookmark", "[workspace]") {
    const ScratchFolder folder;
    const std::string id = TraceWorkspace(oneTrace, folder.path()).saveBookmark(bookmarkAt(2));
    TraceWorkspace both({{{.name = "kernel"}, {.name = "a"}}}, folder.path());
    both.saveBookmark(bookmarkAt(1));
    CHECK(both.bookmarks().size() == 2);
    both.removeBookmark(id);
    CHECK(TraceWorkspace(oneTrace, folder.path()).bookmarks().empty());
}

TEST_CASE("A damaged file is kept under another name", "[workspace]") {
    for (const std::string& damaged :
         {std::string(R"({"version": 1, "bookm)"), std::string("[]"), std::string(),
          std::string(R"({"version": 1, "bookmarks": {"x": 3}})"),
          std::string(R"({"version": 1, "view": {"cursor_ns": 1e300}})"),
          std::string(R"({"version": 1, "view": {"pinned": [{"tid": 4294967297}]}})"), std::string(9999, '[')}) {
        const ScratchFolder folder;
        const fs::path file = writeTraceFile(folder, damaged);
        TraceWorkspace workspace(oneTrace, folder.path());
        CHECK(workspace.problems().size() == 1);
        workspace.saveBookmark(bookmarkAt(1));
        CHECK(workspace.problems().at(0).find("a.json.damaged-1") != std::string::npos);
        CHECK(contentOf(file.native() + ".damaged-1") == damaged);
        CHECK(TraceWorkspace(oneTrace, folder.path()).bookmarks().size() == 1);
    }
}

TEST_CASE("A later release's file is left alone, and what could not be saved is tried again", "[workspace]") {
    const ScratchFolder folder;
    const std::string newer = GENERATE(R"({"version": 2, "bookmarks": "packed"})", R"({"version": 4294967297})");
    const fs::path file = writeTraceFile(folder, newer);
    TraceWorkspace workspace(oneTrace, folder.path());
    CHECK_THROWS_AS(workspace.saveBookmark(bookmarkAt(1)), SaveError);
    CHECK_THROWS_AS(workspace.updateView([](ViewSettings& view) { view.filter = "f"; }), SaveError);
    CHECK(contentOf(file) == newer);
    CHECK(workspace.bookmarks().size() == 1);

    fs::remove(file);
    workspace.saveBookmark(bookmarkAt(2));
    const TraceWorkspace again(oneTrace, folder.path());
    CHECK(again.bookmarks().size() == 2);
    CHECK(again.view().filter == "f");
}

TEST_CASE("The library keeps the latest filters and traces first", "[workspace]") {
    const ScratchFolder folder;
    UserLibrary library(folder.path());
    for (const char* filter : {"a", "b", " ", "a"})
        library.addToHistory(filter);
    library.setTemplate("x", "{y}");
    library.setTemplate("gone", "{y}");
    library.setTemplate("gone", "");
    for (std::size_t number = 0; number <= UserLibrary::maxRecentTraces; ++number)
        library.addRecentTrace({"t" + std::to_string(number)});

    const UserLibrary::Content content = UserLibrary(folder.path()).content();
    CHECK(content.filterHistory == std::vector<std::string>{"a", "b"});
    CHECK(content.templates == std::map<std::string, std::string>{{"x", "{y}"}});
    CHECK(content.recentTraces.size() == UserLibrary::maxRecentTraces);
    CHECK(content.recentTraces.front() == std::vector{fs::current_path() / "t20"});
}

TEST_CASE("Work that cannot be saved is told, with or without a trace to save it with", "[workspace]") {
    const ScratchFolder folder;
    std::ofstream(folder.path() / "traces") << "in the way";
    for (const TraceIdentity& identity : {oneTrace, TraceIdentity()}) {
        TraceWorkspace workspace(identity, folder.path());
        CHECK_THROWS_AS(workspace.saveBookmark(bookmarkAt(1, "keep me")), SaveError);
        REQUIRE(workspace.unsavedBookmarks().size() == 1);
        CHECK(workspace.unsavedBookmarks().front().note == "keep me");
    }
}
