#include "tests/app/program.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scripted_trace.hpp"

using namespace weft::test;
using nlohmann::json;

namespace {

const std::string known = recordedTrace("known");

} // namespace

TEST_CASE("info counts events and losses, and leaves unknown what a format does not tell") {
    const json lossy = runWeft({"info", recordedTrace("lost-events"), "--format", "json"}).json();
    CHECK(lossy["events"] == 12'317);
    CHECK(lossy["lost_events"] == 14'831);
    CHECK(lossy["begin_ns"] == 1'798'909'365'189'375'048);
    CHECK(lossy["end_ns"] == 1'798'909'366'881'606'320);
    CHECK(lossy["problems"].empty());
    CHECK(runWeft({"info", recordedTrace("perf-ctf"), "--format", "json"}).json()["lost_events"].is_null());
    CHECK(runWeft({"info", known}).lines().at(0).find("25,042") != std::string::npos);
}

TEST_CASE("bookmarks lists the work of format 1, and changes nothing") {
    const std::filesystem::path data = std::getenv("XDG_DATA_HOME");
    std::filesystem::remove_all(data);
    std::filesystem::copy(recordedTrace("saved-work-1"), data, std::filesystem::copy_options::recursive);
    const auto list = [](const char* trace, const char* format) {
        return runWeft({"bookmarks", recordedTrace(trace), "--format", format});
    };
    CHECK(list("known", "json").json() == json::parse(R"({"bookmarks": [{"title": "slow here", "note": "note on known",
        "begin_ns": 1798909344825662892, "end_ns": 1798909344825662892, "host": "demo", "tid": 148,
        "name": "spinner-a"}]})"));
    CHECK(list("ftrace-v7.dat", "csv").lines() ==
          std::vector<std::string>{"title,note,begin_ns,end_ns,host,tid,name",
                                   "slow here,note on ftrace-v7.dat,52846940713,52846940713,demo,765,spinner-b"});
    CHECK(list("perf-ctf", "text").output == "slow here\n  46.269882426, ponger (749)\n  note on perf.data\n");
    CHECK(list("rotated", "json").json()["bookmarks"].empty());
    CHECK(std::distance(std::filesystem::directory_iterator(data / "weft/traces"), {}) == 3);
}

TEST_CASE("events lists a range with both its ends, up to a limit") {
    ScriptedTrace script;
    script.at(1)
        .switchTo(4, 5)
        .at(2)
        .enter("read", {{"fd", 3}, {"$vtid", 5}})
        .at(3)
        .leave("read", -2)
        .at(4)
        .switchTo(5, 4);
    const std::string trace = script.write();
    const auto lines =
        runWeft({"events", trace, "--begin", "+1ns", "--end", "0.000000003", "--format", "json"}).lines();
    REQUIRE(lines.size() == 2);
    CHECK(json::parse(lines[0]) ==
          json::parse(R"({"time_ns": 2, "host": "script", "cpu": 0, "name": "syscall_entry_read",
        "tid": 5, "comm": "t5", "fields": {"fd": 3}, "context": {"vtid": 5}})"));
    CHECK(runWeft({"events", trace, "--limit", "3"}).lines().back().ends_with("syscall_exit_read ret=-2 (ENOENT)"));
    CHECK(runWeft({"events", trace, "--format", "csv"}).lines().size() == 5);
}

TEST_CASE("state shows a thread inside its call, with its files") {
    std::string time;
    for (const std::string& line : runWeft({"events", known}).lines())
        if (line.find("syscall_entry_write fd=40") != std::string::npos)
            time = line.substr(0, line.find(' '));
    const json threads = runWeft({"state", known, "--at", time, "--format", "json"}).json()["threads"];
    const auto writer = std::ranges::find_if(threads, [](const json& thread) { return thread["tid"] == 147; });
    REQUIRE(writer != threads.end());
    CHECK((*writer)["ppid"] == 145);
    CHECK((*writer)["status"] == "running");
    CHECK((*writer)["stack"][0]["mode"] == "user");
    CHECK((*writer)["stack"][1]["name"] == "write");
    CHECK((*writer)["files"]["40"] == "/tmp/written.log");
}

TEST_CASE("a name from a trace stays text in every format") {
    ScriptedTrace script;
    script.at(1).event("sched_switch", {{"prev_tid", 5}, {"prev_comm", "=1+1\x1b[31m\xff\n"}, {"next_tid", 0}});
    const std::string trace = script.write();
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"events", trace}, {"state", trace, "--at", "+0"}}) {
        const auto in = [&](const char* format) {
            std::vector<std::string> arguments = command;
            arguments.insert(arguments.end(), {"--format", format});
            return runWeft(arguments).output;
        };
        CHECK(in("text").find(R"(=1+1\x1b[31m\xff\n)") != std::string::npos);
        CHECK(in("csv").find(",'=1+1") != std::string::npos);
        CHECK(json::accept(in("json")));
    }
}

TEST_CASE("a path with no trace gets one sentence and status 1") {
    const ScratchFolder empty;
    const std::string path = empty.path() / GENERATE("", "missing");
    const Outcome outcome = runWeft({"info", path});
    CHECK(outcome.status == 1);
    CHECK(outcome.output.empty());
    CHECK(std::ranges::count(outcome.errors, '\n') == 1);
    CHECK(outcome.errors.find(empty.path().native()) != std::string::npos);
}

TEST_CASE("a wrong call gets status 2 and names what is wrong") {
    using Arguments = std::vector<std::string>;
    const auto [arguments, word] = GENERATE(
        table<Arguments, std::string>({{Arguments{"state", known}, "--at"},
                                       {Arguments{"state", known, "--at", "noon"}, "noon"},
                                       {Arguments{"info"}, "TRACE"},
                                       {Arguments{"info", known, "--format", "xml"}, "xml"},
                                       {Arguments{"events", known, "--limit", "-1"}, "--limit"},
                                       {Arguments{"events", known, "--begin", "+2ms", "--end", "+1ms"}, "before"}}));
    CAPTURE(arguments);
    const Outcome outcome = runWeft(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.errors.find(word) != std::string::npos);
}

TEST_CASE("without a display the window says so, and still takes screenshots") {
    const Outcome outcome = runWeft({known});
    CHECK(outcome.status == 1);
    CHECK(outcome.errors.find("weft info") != std::string::npos);

    const ScratchFolder scratch;
    CHECK(runWeft({known, "--screenshot", scratch.path() / "window.png"}).status == 0);
    CHECK(std::filesystem::file_size(scratch.path() / "window.png") > 20'000);
}

TEST_CASE("cache shows and clears the indexes") {
    runWeft({"info", known});
    CHECK(runWeft({"cache", "--format", "json"}).json()["files"] >= 2);
    CHECK(runWeft({"cache", "--clear", "--format", "json"}).json()["bytes"] == 0);
}
