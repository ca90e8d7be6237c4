#include "tests/core/import/handmade_ftrace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <algorithm>

using namespace weft;
using namespace weft::test;

namespace {

using Bits = std::map<std::string, std::uint64_t>;

Bits stateBits(const ImportedTrace& trace) {
    Bits bits;
    for (const EventType& type : trace.description.types)
        for (const FieldType& field : type.fields)
            for (const BitName& bit : field.bitNames)
                bits[field.name == "prev_state" ? bit.name : "another field"] = bit.mask;
    return bits;
}

/// Like "[5:7 ]9 9 19": a loss of 7 events from 5 to 9, and two events.
std::string outline(const ImportedTrace& trace, std::size_t stream) {
    std::string text;
    for (const ImportedItem& item : trace.items(stream)) {
        const std::string time = std::to_string(toNs(item.time));
        text += text.empty() ? "" : " ";
        text += item.marker == Marker::LossBegins ? '[' + time + ':' + std::to_string(item.lostEvents)
                : item.marker                     ? ']' + time
                                                  : time;
    }
    return text;
}

} // namespace

TEST_CASE("a switch's print format names the bits of its state") {
    CHECK(stateBits(importTrace(recordedTrace("ftrace-v7.dat"))) ==
          Bits{{"S", 1}, {"D", 2}, {"T", 4}, {"t", 8}, {"X", 16}, {"Z", 32}, {"P", 64}, {"I", 128}, {"+", 256}});

    HandmadeFtrace file{.name = "sched_switch", .fields = "\tfield:long prev_state;\toffset:8;\tsize:8;\tsigned:1;\n"};
    file.cpus = {{{1000, {bytesOf(1L)}}}};
    CHECK(stateBits(file.import()).empty());
    file.printFormat = R"("%s%s", REC->prev_state & (1024-1) ? __print_flags(REC->prev_state & (1024-1), "|", )"
                       R"({ 1, "S"} , { (1<<3), "t" }, { 0x40, "x" }, { TASK_NEW, "n" }) : "R", )"
                       R"(REC->prev_state & 1024 ? "+" : "")";
    CHECK(stateBits(file.import()) == Bits{{"S", 1}, {"t", 8}, {"x", 64}, {"+", 1024}});
}

TEST_CASE("a trace.dat gives the thread names that it saved") {
    const HandmadeFtrace file{.threadNames = "0 <idle>\n7 <...>\n12 Web Content\n1633 kworker/6:2\n"};
    CHECK(file.import().description.threadNames ==
          std::map<std::int32_t, std::string>{{12, "Web Content"}, {1633, "kworker/6:2"}});
    CHECK(importTrace(recordedTrace("ftrace-v7.dat")).description.threadNames.size() > 10);
}

TEST_CASE("a pointer to one of the kernel's strings becomes that string") {
    HandmadeFtrace file{.fields = "\tfield:const char * reason;\toffset:8;\tsize:8;\tsigned:0;\n",
                        .strings = "0xffff0010 : \"Rescheduling interrupts\"\n0xffff0020 : \"a : b\\n\"\n",
                        .cpus = {{{1000, {bytesOf(0xffff0010L), bytesOf(0xffff0020L), bytesOf(0xabcL)}}}}};
    const ImportedItems events = file.import().events(0);
    CHECK(events.at(0).fields.at("reason") == "Rescheduling interrupts");
    CHECK(events.at(1).fields.at("reason") == "a : b");
    CHECK(events.at(2).fields.at("reason") == "abc");

    file.system = "syscalls";
    CHECK(file.import().description.types.at(0).fields.back().isInteger());
}

TEST_CASE("a kernel stack has as many callers as it says") {
    const auto stack = [](int size) {
        std::string fields = bytesOf<long>(size);
        for (long caller = 1; caller <= 11; ++caller)
            fields += bytesOf(caller);
        return fields;
    };
    const HandmadeFtrace file{.name = "kernel_stack",
                              .fields = "\tfield:int size;\toffset:8;\tsize:4;\tsigned:1;\n"
                                        "\tfield:unsigned long caller[8];\toffset:16;\tsize:64;\tsigned:0;\n",
                              .cpus = {{{1000, {stack(2), stack(10)}}}}};
    const ImportedItems events = file.import().events(0);
    CHECK(events.at(0).fields.at("caller") == "[1,2]");
    CHECK(events.at(1).fields.at("caller") == "[1,2,3,4,5,6,7,8,9,10]");
}

TEST_CASE("the clock uptime counts hundredths of a second") {
    CHECK(outline(HandmadeFtrace{.clock = "uptime"}.import(), 0) == "10000000000");
}

TEST_CASE("a clock without a known rate is named") {
    CHECK(reports(HandmadeFtrace{.clock = "x86-tsc"}.import(), "its clock x86-tsc"));
}

TEST_CASE("ftrace's losses are marked where they lie, and each is counted once") {
    HandmadeFtrace file{.cpus = {{{100}, {900}}, {{300}, {500}, {700}}}};
    std::vector<FtracePage>& pages = file.cpus[1];
    std::string expected;
    SECTION("the oldest events were overwritten") {
        pages[0].missed = 0;
        expected = "[100:0 ]300 300 500 700";
    }
    SECTION("pages and statistics count the same") {
        pages[1].missed = 40;
        file.statistics = "CPU: 0\noverrun: 0\nCPU: 1\noverrun: 40\n";
        expected = "300 [301:40 ]500 500 700";
    }
    SECTION("one page has no room for its count") {
        pages[1].missed = 0;
        pages[2].missed = 40;
        file.statistics = "CPU: 1\noverrun: 45\n";
        expected = "300 [301:5 ]500 500 [501:40 ]700 700";
    }
    SECTION("only the statistics tell") {
        file.statistics = "CPU: 1\noverrun: 45\n";
        expected = "[100:45 ]300 300 500 700";
    }
    SECTION("the page's first event follows a pause") {
        pages[1].missed = 3;
        pages[1].followsPause = true;
        expected = "300 [301:3 ]500 500 700";
    }
    SECTION("a full buffer dropped new events") {
        file.statistics = "CPU: 1\noverrun: 0\ndropped events: 9\n";
        expected = "300 500 700 [701:9";
    }
    SECTION("nothing is left") {
        pages.clear();
        file.statistics = "CPU: 1\noverrun: 6\n";
        expected = "[100:6";
    }
    const ImportedTrace trace = file.import();
    CHECK(trace.problems.empty());
    CHECK(outline(trace, 0) == "100 900");
    CHECK(outline(trace, 1) == expected);
}

TEST_CASE("an instance has statistics of its own") {
    const HandmadeFtrace file{.statistics = "CPU: 0\noverrun: 0\n\nBuffer: second\n\nCPU: 0\noverrun: 8\n",
                              .cpus = {{{100}}},
                              .instanceCpus = {{{300}}}};
    const ImportedTrace trace = file.import();
    CHECK(outline(trace, 0) == "100");
    CHECK(outline(trace, 1) == "[100:8 ]300 300");
}

TEST_CASE("what is cut off a trace.dat is marked as lost") {
    HandmadeFtrace file{.cpus = {{{100}}, {{300}, {500}}, {{700}}}};
    const bool inInstance = GENERATE(false, true);
    if (inInstance)
        file.instanceCpus = std::exchange(file.cpus, {{}, {}, {}});
    const ImportedTrace trace = file.import(5000);
    CHECK(outline(trace, 0) == "100");
    CHECK(outline(trace, 1) == "300 [300:0");
    CHECK(outline(trace, 2) == "[100:0");
    CHECK(trace.problems.size() == 2);
}

TEST_CASE("an instance that is cut off whole costs the main buffer nothing") {
    const HandmadeFtrace file{.cpus = {{{100}, {200}}}, .instanceCpus = {{{300}}}};
    const ImportedTrace trace = file.import(3 * std::size_t{4096});
    CHECK(outline(trace, 0) == "100 200");
    CHECK(outline(trace, 1) == "[100:0");
    CHECK(reports(trace, "is cut short"));
}
