#include "core/queries/summary.hpp"
#include "core/scheduler/job.hpp"
#include "core/workspace/trace_identity.hpp"
#include "core/workspace/user_library.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <fstream>

using namespace weft;
using namespace weft::test;

namespace fs = std::filesystem;

namespace {

using Paths = std::vector<fs::path>;
using Notes = std::vector<std::string>;

/// A user's data folder.
class Work {
public:
    fs::path folder() const { return scratch_.path() / "weft"; }

    TraceIdentity identityOf(Paths paths) const {
        return BlockingTrace({.paths = std::move(paths)}).ask<TraceIdentity>(requestTraceIdentity, folder());
    }

    TraceWorkspace open(Paths paths) const { return TraceWorkspace(identityOf(std::move(paths)), folder()); }

    /// Where the traces begin.
    void note(const Paths& paths, std::string text) const {
        const Timestamp begin = identityOf(paths).parts.at(0).range.begin;
        open(paths).saveBookmark({.range = {begin, begin}, .note = std::move(text)});
    }

    Notes notesOn(Paths paths) const {
        Notes notes;
        for (const TraceWorkspace workspace = open(std::move(paths)); const Bookmark& bookmark : workspace.bookmarks())
            notes.push_back(bookmark.note);
        return notes;
    }

    void writeFormatOne(const std::string& name, const std::string& bookmark) const {
        fs::create_directories(folder() / "traces");
        std::ofstream(folder() / "traces" / (name + ".json"))
            << R"({"version": 1, "bookmarks": {")" << name << R"(": )" << bookmark << "}}";
    }

private:
    ScratchFolder scratch_;
};

Paths chunksOf(const fs::path& session) {
    Paths chunks(fs::directory_iterator(session / "archives"), {});
    std::ranges::sort(chunks);
    return chunks;
}

fs::path writeRun(ScriptedTrace& script, std::int64_t begin, int cpu = 0) {
    return script.at(begin, cpu).beginStream().switchTo(0, 5).at(begin + 90, cpu).switchTo(5, 0).write();
}

std::string formatOneBookmark(std::int64_t time, const std::string& note, const std::string& thread = "null") {
    const std::string ns = std::to_string(time);
    return R"({"begin_ns": )" + ns + R"(, "end_ns": )" + ns + R"(, "note": ")" + note + R"(", "thread": )" + thread +
           '}';
}

} // namespace

TEST_CASE("The names of users' files stay as they are", "[workspace]") {
    const Work work;
    const auto nameOf = [&](const fs::path& path) { return work.identityOf({path}).parts.at(0).name; };
    CHECK(nameOf(recordedTrace("kernel-and-app")) == "session-8fdf9c214dafed3fbd6ba48f94fbad28");
    CHECK(nameOf(recordedTrace("ftrace-v7.dat")) == "start-4ebcff91537c52cc8fd6032516f8a1e6");
    CHECK(nameOf(recordedTrace("perf-ctf")) == "start-54d9a8afe89073335d78e36cc282fffa");
    ScriptedTrace old(ScriptedTrace::Environment{{"trace_uuid", "u"}});
    CHECK(nameOf(writeRun(old, 10)) == "trace-5e33aa40b898f6f90de0f3cef1e76922");

    work.writeFormatOne("c04b9bea7c4d0ac65012b704413d8b24", formatOneBookmark(1, "kernel"));
    work.writeFormatOne("0139e3f944d1558812aeb91a292611ff", formatOneBookmark(2, "user"));
    CHECK(work.notesOn({recordedTrace("kernel-and-app")}) == Notes{"kernel", "user"});
}

TEST_CASE("Format 1 opens whole", "[workspace]") {
    const auto [trace, note, tid, time] =
        GENERATE(std::tuple("known", "note on known", 148, 1798909344825662892),
                 std::tuple("ftrace-v7.dat", "note on ftrace-v7.dat", 765, 52846940713),
                 std::tuple("perf-ctf", "note on perf.data", 749, 46269882426),
                 std::tuple("perf.data", "note on perf.data", 749, 46269882426));
    const Work work;
    fs::copy(recordedTrace("saved-work-1") / "weft", work.folder(), fs::copy_options::recursive);
    CHECK(UserLibrary(work.folder()).content().recentTraces.size() == 3);
    // The second time, the trace's own file leads to the old one.
    for (int opening = 0; opening < 2; ++opening) {
        TraceWorkspace workspace = work.open({recordedTrace(trace)});
        workspace.save();
        CHECK(workspace.problems().empty());
        REQUIRE(workspace.bookmarks().size() == 1);
        const Bookmark& bookmark = workspace.bookmarks().front();
        CHECK(bookmark.title == "slow here");
        CHECK(bookmark.note == note);
        CHECK(bookmark.range == TimeRange{timestampFromNs(time), timestampFromNs(time)});
        CHECK(workspace.view().cursor == timestampFromNs(time));
        REQUIRE(workspace.view().pinned == std::vector{bookmark.thread.value()});
        const RowCatalog catalog = OpenedTrace({.paths = {recordedTrace(trace)}}).catalog();
        CHECK(catalog.threads.at(raw(findThreads(catalog, workspace.view().pinned).front())).tid == tid);
    }

    TraceWorkspace workspace = work.open({recordedTrace(trace)});
    workspace.removeBookmark(workspace.bookmarks().front().id);
    workspace.updateView([](ViewSettings& view) { view.pinned.clear(); });
    const TraceWorkspace emptied = work.open({recordedTrace(trace)});
    CHECK(emptied.bookmarks().empty());
    CHECK(emptied.view() == ViewSettings{.cursor = timestampFromNs(time)});
}

TEST_CASE("A file of format 1 that no name leads to goes with the trace that it speaks of", "[workspace]") {
    const Work work;
    const auto thread = [](const char* host, const char* name, const char* birth) {
        return std::string(R"({"tid": 749, "host": ")") + host + R"(", "name": ")" + name + R"(", "birth_ns": )" +
               birth + '}';
    };
    work.writeFormatOne(std::string(32, '1'), formatOneBookmark(46'100'000'000, "no thread"));
    work.writeFormatOne(std::string(32, '2'),
                        formatOneBookmark(46'200'000'000, "no birth", thread("demo", "ponger", "null")));
    work.writeFormatOne(std::string(32, '3'), formatOneBookmark(52'846'940'713, "other time"));
    work.writeFormatOne(std::string(32, '4'),
                        formatOneBookmark(46'200'000'000, "other host", thread("web", "ponger", "null")));
    work.writeFormatOne(std::string(32, '5'),
                        formatOneBookmark(46'200'000'000, "other name", thread("demo", "cc", "null")));
    work.writeFormatOne(std::string(32, '6'),
                        formatOneBookmark(46'200'000'000, "other boot", thread("demo", "ponger", "46000000000")));
    CHECK(work.notesOn({recordedTrace("perf-ctf")}) == Notes{"no thread", "no birth"});
    CHECK(work.notesOn({recordedTrace("ftrace-v7.dat")}).empty());

    const fs::path chunk = chunksOf(recordedTrace("rotated")).back();
    const TimeRange range = work.identityOf({chunk}).parts.at(0).range;
    work.writeFormatOne(std::string(32, '7'),
                        formatOneBookmark(toNs(range.end), "session", R"({"tid": 1, "host": "demo", "name": "init"})"));
    CHECK(work.notesOn({chunk}) == Notes{"session"});
    CHECK(work.notesOn({recordedTrace("known")}).empty());
}

TEST_CASE("Work on a session is found with each chunk, in a copy, and without the oldest chunk", "[workspace]") {
    const Work work;
    const ScratchFolder scratch;
    const fs::path session = scratch.copyOf("rotated");
    const Paths chunks = chunksOf(session);
    work.note({recordedTrace("rotated")}, "session");
    work.note({chunks.at(1)}, "chunk");
    const Notes both{"session", "chunk"};
    for (const fs::path& path : {session, chunks.at(0), chunks.at(1), chunks.at(2)})
        CHECK(work.notesOn({path}) == both);
    fs::remove_all(chunks.front());
    CHECK(work.notesOn({session}) == both);
    const TraceWorkspace workspace = work.open({session});
    CHECK_FALSE(work.identityOf({session}).covers(workspace.bookmarks().front().range));
    CHECK(work.identityOf({session}).covers(workspace.bookmarks().back().range));
    // Another session of the same boot.
    CHECK(work.notesOn({recordedTrace("known")}).empty());
}

TEST_CASE("Work on a session is found with its kernel's and its program's trace alone", "[workspace]") {
    const Work work;
    const fs::path session = recordedTrace("kernel-and-app");
    work.note({session}, "both");
    CHECK(work.notesOn({session / "kernel"}) == Notes{"both"});
    CHECK(work.notesOn({session / "ust"}) == Notes{"both"});
}

TEST_CASE("Work is found when an empty stream fills and the trace grows", "[workspace]") {
    const Work work;
    ScriptedTrace::Environment environment;
    environment["tracer_name"] = GENERATE("lttng-modules", "barectf", "perf");
    ScriptedTrace script(environment);
    const fs::path trace = writeRun(script, 100);
    std::ofstream(trace / "chan_1").flush();
    work.note({trace}, "first");
    writeRun(script, 50, 1);
    CHECK(work.notesOn({trace}) == Notes{"first"});
    work.note({trace}, "second");
    script.at(500).switchTo(0, 6).write();
    CHECK(work.notesOn({trace}) == Notes{"second", "first"});

    ScriptedTrace other(environment);
    CHECK(work.notesOn({writeRun(other, 101)}).empty());
}

TEST_CASE("Work is found by the UUID of an older LTTng, whose first files were overwritten", "[workspace]") {
    const Work work;
    const ScriptedTrace::Environment environment{{"trace_uuid", "u"}};
    ScriptedTrace early(environment);
    ScriptedTrace late(environment);
    work.note({writeRun(early, 100)}, "early");
    CHECK(work.notesOn({writeRun(late, 700)}) == Notes{"early"});
}

TEST_CASE("Work is stored with the trace of its host", "[workspace]") {
    const Work work;
    ScriptedTrace one(ScriptedTrace::Environment{{"hostname", "web"}});
    ScriptedTrace other(ScriptedTrace::Environment{{"hostname", GENERATE("db", "web")}});
    const Paths paths{writeRun(one.boot(1), 100), writeRun(other.boot(2), 110)};
    const RowCatalog catalog = OpenedTrace({.paths = paths}).catalog();
    const TimeRange time{timestampFromNs(150), timestampFromNs(150)};
    TraceWorkspace together = work.open(paths);
    for (const ThreadRow& row : catalog.threads) {
        if (row.tid != 5)
            continue;
        const ThreadKey key = keyOf(catalog, row.id, timestampFromNs(100));
        together.saveBookmark({.range = time, .note = key.host, .thread = key});
        together.saveBookmark({.range = time, .note = key.host, .host = key.host});
        together.updateView([&](ViewSettings& view) {
            view.pinned.push_back(key);
            view.options["pinned/" + key.host + "/CPU 0"] = key.host;
        });
    }
    CHECK(work.open(paths).bookmarks().size() == 4);
    CHECK(std::ranges::is_permutation(work.open(paths).view().pinned, together.view().pinned));
    CHECK(work.open(paths).view().options == together.view().options);

    const std::vector<TraceProperties> traces = OpenedTrace({.paths = paths}).ask<TraceSummary>(requestSummary).traces;
    for (const TraceProperties& trace : traces) {
        const TraceWorkspace alone = work.open({trace.path});
        const RowCatalog own = OpenedTrace({.paths = {trace.path}}).catalog();
        CHECK(work.notesOn({trace.path}) == Notes{trace.host, trace.host});
        REQUIRE(alone.view().pinned.size() == 1);
        CHECK(findThreads(own, alone.view().pinned, Likeness::Exact).front() != ThreadId::None);
        CHECK(alone.view().options ==
              std::map<std::string, std::string>{{"pinned/" + own.hosts.at(0) + "/CPU 0", trace.host}});
    }

    together.updateView([](ViewSettings& view) { view = {}; });
    CHECK(work.open(paths).view() == ViewSettings());
}

TEST_CASE("A bookmark is stored with the session that covers its time", "[workspace]") {
    const Work work;
    const Paths sessions{recordedTrace("known"), recordedTrace("rotated")};
    for (const fs::path& session : sessions) {
        const TracePart part = work.identityOf({session}).parts.at(0);
        work.open(sessions).saveBookmark({.range = part.range, .note = session, .host = part.host});
    }
    for (const fs::path& session : sessions)
        CHECK(work.notesOn({session}) == Notes{session});
}

TEST_CASE("Work on a trace whose reading was stopped is found when it is read whole", "[workspace]") {
    const Work work;
    const ScratchFolder cache;
    const fs::path path = recordedTrace("perf-ctf");
    BlockingTrace trace({.paths = {path}, .cacheFolder = cache.path()});
    // A request is served once the trace is described, which is before its streams begin.
    trace.waitFor(submitSteps(trace.scheduler(), Priority::Interactive, [&](Chunk&) {
        trace.scheduler().stopReading();
        return true;
    }));
    const auto identity = trace.ask<TraceIdentity>(requestTraceIdentity, work.folder());
    if (!identity.parts.empty())
        TraceWorkspace(identity, work.folder()).saveBookmark({});
    CHECK(work.notesOn({path}).size() == identity.parts.size());
}
