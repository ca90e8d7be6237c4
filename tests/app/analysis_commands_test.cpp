#include "tests/app/program.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/scripted_trace.hpp"

using namespace weft::test;
using nlohmann::json;

namespace {

json ask(const char* command, const char* trace, std::vector<std::string> options) {
    options.insert(options.begin(), {command, recordedTrace(trace), "--format", "json"});
    return runWeft(options).json();
}

/// The message of a wrong call.
std::string refusal(const char* command, std::vector<std::string> options) {
    options.insert(options.begin(), {command, recordedTrace("preempt-rt")});
    const auto run = runWeft(options);
    CHECK(run.status == 2);
    return run.errors;
}

} // namespace

TEST_CASE("stats keeps one table of one thread") {
    const json stats = ask("stats", "known", {"--comm", "writer", "--table", "files"});
    REQUIRE(stats.size() == 1);
    CHECK(stats["files"].back()["path"] == "/tmp/written.log");
    CHECK(stats["files"].back()["written_bytes"] == 500'000);
    CHECK(ask("stats", "thin", {})["system"][0]["irqs"].is_null());
    CHECK(ask("stats", "known", {"--cpu", "1"})["cpus"].size() == 1);
    CHECK(runWeft({"stats", recordedTrace("known"), "--table", "disks", "--format", "csv"})
              .lines()
              .at(1)
              .starts_with("vdb,100,"));
    CHECK(runWeft({"stats", recordedTrace("thin"), "--table", "disks"}).errors.find("block_rq") != std::string::npos);
}

TEST_CASE("a chosen thread's process and its descendants count whole") {
    const json all = ask("stats", "known", {});
    const auto rowWith = [](const json& table, const char* key, const json& value) {
        const auto row = std::ranges::find_if(table, [&](const json& each) { return each[key] == value; });
        REQUIRE(row != table.end());
        return *row;
    };
    const json process = rowWith(all["processes"], "name", "lttng-sessiond");
    REQUIRE(process["threads"] == 17);
    const json stats = ask("stats", "known", {"--comm", "Client manageme"});
    CHECK(stats["threads"].size() == 1);
    CHECK(stats["processes"] == json::array({process}));
    REQUIRE(stats["process_tree"].size() == 4);
    CHECK(stats["process_tree"][0]["pid"] == process["pid"]);
    for (const json& row : stats["process_tree"])
        CHECK(row == rowWith(all["process_tree"], "pid", row["pid"]));
}

TEST_CASE("a chosen thread's container counts whole") {
    ScriptedTrace script;
    script.at(0).switchTo(0, 5);
    for (const auto [child, pidNamespace] : {std::array{6, 4026}, {7, 4026}, {8, 4027}})
        script.event("sched_process_fork", {{"parent_tid", 5},
                                            {"child_tid", child},
                                            {"vtids", std::vector<std::int64_t>{child, child - 5}},
                                            {"child_ns_inum", pidNamespace}});
    script.at(10).switchTo(5, 6).at(30).switchTo(6, 7).at(70).switchTo(7, 8).at(75).switchTo(8, 0);
    const json containers = runWeft({"stats", script.write(), "--tid", "7", "--format", "json"}).json()["containers"];
    REQUIRE(containers.size() == 1);
    CHECK(containers[0]["threads"] == 2);
    CHECK(containers[0]["cpu_ns"] == 60);
}

TEST_CASE("--pid chooses every thread of a process") {
    const json stats = ask("stats", "known", {"--pid", "130"});
    CHECK(stats["threads"].size() == 8);
    REQUIRE(stats["processes"].size() == 1);
    CHECK(stats["threads"].size() == stats["processes"][0]["threads"]);
    CHECK(stats["system"][0]["cpu_ns"] == stats["processes"][0]["cpu_ns"]);
    std::uint64_t wakeups = 0;
    for (const json& thread : stats["threads"])
        wakeups +=
            ask("latency", "known", {"--kind", "wakeup", "--tid", thread["tid"].dump()})["count"].get<std::uint64_t>();
    CHECK(ask("latency", "known", {"--kind", "wakeup", "--pid", "130"})["count"] == wakeups);
    CHECK(refusal("stats", {"--pid", "99999"}).find("PID 99999") != std::string::npos);
}

TEST_CASE("stats counts the matching events by their subjects") {
    const json groups = ask("stats", "known",
                            {"--group-by", "tid, fields.ret", "--filter", "name == syscall_exit_write && tid == 147"});
    CHECK(groups == json::parse(R"({"groups": [{"tid": 147, "fields.ret": 1000, "count": 500},
                                               {"tid": 147, "fields.ret": -9, "count": 7}]})"));
    std::uint64_t events = 0;
    for (const json addresses = ask("stats", "known", {"--group-by", "fields.ip"});
         const json& group : addresses["groups"]) {
        CHECK((group["fields.ip"].is_null() || group["fields.ip"].is_number_unsigned()));
        events += group["count"].get<std::uint64_t>();
    }
    CHECK(events == 25'042);
}

TEST_CASE("wake-ups go by the name that their thread had then") {
    const json all = ask("latency", "known", {"--kind", "wakeup", "--top", "100000"})["worst"];
    for (const std::string name : {"workload", "sleeper"}) {
        const json named = ask("latency", "known", {"--kind", "wakeup", "--name", name, "--top", "100000"})["worst"];
        json expected = json::array();
        std::ranges::copy_if(all, std::back_inserter(expected), [&](const json& row) { return row["name"] == name; });
        CHECK_FALSE(expected.empty());
        CHECK(named == expected);
    }
}

TEST_CASE("functions go by the names of their symbols") {
    const json functions = ask("stats", "kernel-and-app", {"--table", "functions"})["functions"];
    const auto main = std::ranges::find_if(functions, [](const json& function) { return function["name"] == "main"; });
    REQUIRE(main != functions.end());
    const json calls = ask("latency", "kernel-and-app", {"--kind", "function", "--name", "main"});
    CHECK(calls["count"] == 1);
    CHECK(calls["worst"][0]["name"] == "main");
    CHECK(calls["worst"][0]["duration_ns"] == (*main)["total_ns"]);
}

TEST_CASE("latency lists the worst calls with their files and results") {
    const json reads =
        ask("latency", "known", {"--kind", "syscall", "--name", "pread64", "--comm", "disk-io", "--top", "3"});
    CHECK(reads["count"] == 60);
    REQUIRE(reads["worst"].size() == 3);
    CHECK(reads["worst"][0]["duration_ns"] == reads["max_ns"]);
    CHECK(reads["worst"][0]["object"] == "/dev/vdb");
    CHECK(reads["worst"][0]["result"] == 4096);
    CHECK(ask("latency", "thin", {"--kind", "block"})["count"].is_null());
}

TEST_CASE("why explains the wait around a time") {
    const json why = ask("why", "inversion", {"--comm", "control-loop", "--at", "1798909348.7"});
    CHECK(why["priority_inversion"] == true);
    CHECK(why["causes"][0]["name"] == "logger");
    CHECK(why["causes"][0]["reason"] == "waiting_for_cpu");
    CHECK(why["causes"][0]["held_by"] == "encoder");
    CHECK(why["path"].front()["begin_ns"] == why["begin_ns"]);
    CHECK(why["path"].back()["end_ns"] == why["end_ns"]);
}

TEST_CASE("a wrong call of an analysis says what would have been right") {
    const auto holds = [](const std::string& text, const char* part) { return text.find(part) != std::string::npos; };
    CHECK(holds(refusal("why", {}), "--tid"));
    CHECK(holds(refusal("why", {"--comm", "nc"}), "nc (153)"));
    CHECK(holds(refusal("why", {"--comm", "dd", "--at", "+0s"}), "dd (154), from"));
    CHECK(holds(refusal("stats", {"--comm", "nobody"}), "nobody"));
    CHECK(holds(refusal("stats", {"--table", "nothing"}), "syscalls"));
    CHECK(holds(refusal("stats", {"--group-by", "colour"}), "colour"));
    CHECK(holds(refusal("stats", {"--filter", "cpu == 1"}), "--group-by"));
    CHECK(holds(refusal("latency", {"--kind", "slow"}), "wakeup"));
}
