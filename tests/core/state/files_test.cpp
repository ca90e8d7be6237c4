#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

constexpr int closeOnExec = 0x80000;
constexpr int cloneFiles = 0x400;
using List = std::vector<std::int64_t>;

struct Running : ScriptedTrace {
    Running() { at(1).switchTo(0, 5, 0); }

    ScriptedTrace& open(const std::string& path, int result, int flags = 0, int folder = -100) {
        return call("openat", {{"dfd", folder}, {"filename", path}, {"flags", flags}}, result);
    }
};

} // namespace

TEST_CASE("descriptors follow open, close and dup, and failures change nothing") {
    Running script;
    script.open("/etc", 3);
    script.open("passwd", 4, 0, 3);
    script.open("/missing", -2);
    script.at(2).call("dup2", {{"oldfd", 4}, {"newfd", 3}}, 3).call("fcntl", {{"fd", 9}, {"cmd", 0}, {"arg", 10}}, 10);
    script.at(3)
        .call("close", {{"fd", 4}}, 0)
        .at(4)
        .call("close_range", {{"fd", 4}, {"max_fd", 4294967295}, {"flags", 0}}, 0);
    OpenedTrace trace(script);
    CHECK(trace.filesOf(5, 1) == "3=/etc 4=/etc/passwd");
    CHECK(trace.filesOf(5, 2) == "3=/etc/passwd 4=/etc/passwd 10=?");
    CHECK(trace.filesOf(5, 3) == "3=/etc/passwd 10=?");
    CHECK(trace.filesOf(5, 4) == "3=/etc/passwd");
}

TEST_CASE("pipes have two ends, and sockets are named by their peer") {
    Running script;
    script.call("pipe2", {{"flags", 0}}, 0, {{"fildes", List{3, 4}}}).call("socket", {{"family", 2}, {"type", 1}}, 5);
    script.at(2).call("connect", {{"fd", 5}, {"family", 2}, {"dport", 80}, {"v4addr", List{192, 0, 2, 1}}}, -115);
    script.call("accept", {{"fd", 9}}, 6,
                {{"family", 10}, {"sport", 4000}, {"v6addr", List{0x2001, 0xdb8, 0, 0, 0, 0, 0, 1}}});
    OpenedTrace trace(script);
    CHECK(trace.filesOf(5, 1) == "3=pipe 4=pipe 5=socket");
    CHECK(trace.filesOf(5, 2) == "3=pipe 4=pipe 5=192.0.2.1:80 6=[2001:db8::1]:4000");
}

TEST_CASE("a fork copies the table unless its flags share it, and threads share it") {
    Running script;
    script.open("/before", 3);
    script.enter("clone", {{"flags", 0}}).fork(5, 6).leave("clone", 6);
    script.enter("clone", {{"flags", cloneFiles}}).fork(5, 7).leave("clone", 7);
    script.enter("clone3").fork(5, 8, 5).leave("clone3", 8);
    script.open("/after", 4);
    OpenedTrace trace(script);
    CHECK(trace.filesOf(6, 1) == "3=/before");
    CHECK(trace.filesOf(7, 1) == "3=/before 4=/after");
    CHECK(trace.filesOf(8, 1) == "3=/before 4=/after");
}

TEST_CASE("an exec drops what is close-on-exec from a table of its own") {
    Running script;
    script.open("/dropped", 3, closeOnExec);
    script.open("/marked", 4).call("fcntl", {{"fd", 4}, {"cmd", 2}, {"arg", 1}}, 0).call("dup", {{"fildes", 3}}, 5);
    script.enter("clone", {{"flags", cloneFiles}}).fork(5, 6).leave("clone", 6);
    script.event("sched_process_exec", {{"filename", "/bin/true"}, {"tid", 5}});
    OpenedTrace trace(script);
    CHECK(trace.filesOf(5, 1) == "5=/dropped");
    CHECK(trace.filesOf(6, 1) == "3=/dropped 4=/marked 5=/dropped");
}

TEST_CASE("a large table is listed in parts, and the inspection has its first few") {
    Running script;
    for (int descriptor = 0; descriptor < 300; ++descriptor)
        script.open("/" + std::to_string(descriptor), descriptor);
    script.at(2).call("close", {{"fd", 0}}, 0);
    OpenedTrace trace({.paths = {script.write()}, .checkpointInterval = 100});
    const OpenFiles first = trace.inspect(5, 1).files;
    CHECK(first.count == 300);
    CHECK(first.listed.size() == 16);
    CHECK(trace.inspect(5, 2).files.count == 299);

    OpenFilesQuery query = first.query;
    query.skipped = 100;
    query.most = 150;
    const std::vector<OpenFile> part = trace.ask<OpenFiles>(requestOpenFiles, query).listed;
    REQUIRE(part.size() == 150);
    CHECK(part.front().path == "/100");
    CHECK(part.back().path == "/249");
}

TEST_CASE("a descriptor that another thread opens while a close is under way stays open") {
    Running script;
    script.open("/old", 3).fork(5, 6, 5).enter("close", {{"fd", 3}}).switchTo(5, 6, 0);
    script.open("/new", 3).switchTo(6, 5).leave("close", 0);
    CHECK(OpenedTrace(script).filesOf(5, 1) == "3=/new");
}

TEST_CASE("the dump names a table by its process or by its address, and leaves live knowledge alone") {
    const std::string owner = GENERATE("pid", "file_table_address");
    Running script;
    script.open("/live", 3);
    for (const int tid : {5, 6}) {
        ScriptedTrace::Fields fields{{"tid", tid}, {"pid", 5}, {"status", 5}};
        if (owner != "pid")
            fields.emplace_back(owner, 5);
        script.event("lttng_statedump_process_state", fields);
    }
    for (const int descriptor : {0, 3})
        script.event("lttng_statedump_file_descriptor", {{owner, 5}, {"fd", descriptor}, {"filename", "/dumped"}});
    OpenedTrace trace(script);
    CHECK(trace.filesOf(5, 1) == "0=/dumped 3=/live");
    CHECK(trace.filesOf(6, 1) == "0=/dumped 3=/live");
}
