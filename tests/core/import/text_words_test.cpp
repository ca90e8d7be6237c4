#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace weft;
using namespace weft::test;
using namespace std::string_literals;

TEST_CASE("arrays of letters are texts, whatever their length, byte order and nesting") {
    const std::string order = GENERATE("le", "be");
    const std::string letter = "integer { size = 8; align = 8; signed = 1; encoding = UTF8; base = 10; } ";
    const ScratchFolder folder;
    writeFile(folder.path() / "metadata", "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = " + order +
                                              "; }; event { name = \"flat\"; context := struct { struct { " + letter +
                                              "_inner[3]; } _outer; }; fields := struct { " + letter + "_comm[16];" +
                                              letter + "_procname[17];" + letter +
                                              "_long[33]; integer { size = 8; } _after; }; };");
    writeFile(folder.path() / "stream", "ab\0"s + "sixteen-letters!" + "seventeen-letters" + std::string(33, 'x') +
                                            "\7" + "abc" + "\0stale-remainder"s + "cut\0here.and.here"s +
                                            std::string(33, '\0') + "\10");

    const ImportedItems events = importTrace(folder.path()).events(0);
    using Fields = std::map<std::string, std::string>;
    REQUIRE(events.size() == 2);
    CHECK(events[0].fields == Fields{{"outer", R"({"inner":"ab"})"},
                                     {"comm", "sixteen-letters!"},
                                     {"procname", "seventeen-letters"},
                                     {"long", std::string(33, 'x')},
                                     {"after", "7"}});
    CHECK(events[1].fields ==
          Fields{{"outer", R"({"inner":"abc"})"}, {"comm", ""}, {"procname", "cut"}, {"long", ""}, {"after", "8"}});
}
