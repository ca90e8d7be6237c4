#include "core/base/text.hpp"
#include "tests/support/catch.hpp"

using namespace weft;

TEST_CASE("text from a trace cannot command a terminal") {
    CHECK(printable("\x1b[31m\xff\"\nx") == R"(\x1b[31m\xff"\nx)");
    CHECK(printable("café") == "café");
}

TEST_CASE("text from a trace is no formula in a spreadsheet") {
    CHECK(csvText("=SUM(1,2)") == "\"'=SUM(1,2)\"");
    CHECK(csvText(" @cmd") == "' @cmd");
    CHECK(csvText("say \"hi\"") == "\"say \"\"hi\"\"\"");
    CHECK(csvText("gzip") == "gzip");
}

TEST_CASE("bytes that are not UTF-8 still give valid JSON") {
    std::string out;
    appendJsonString(out, "a\xff\n");
    CHECK(out == "\"a\xEF\xBF\xBD\\n\"");
}

TEST_CASE("counts and sizes read well") {
    CHECK(formatCount(11840857) == "11,840,857");
    CHECK(formatBytes(344'100'000) == "344.1 MB");
}
