#include "core/base/errors.hpp"
#include "core/base/time_text.hpp"
#include "tests/support/catch.hpp"

using namespace weft;
using namespace std::chrono_literals;

namespace {

const Timestamp start = timestampFromNs(1'798'908'197'023'400'001);
const TimeRange trace{start, start + 20h};

} // namespace

TEST_CASE("times are read exactly, as people type and paste them") {
    CHECK(parseTime("1798908197.023400001", trace) == start);
    CHECK(parseTime(" [1798908197.0234]\n", trace) == start - 1ns);
    CHECK(parseTime("+250ms", trace) == start + 250ms);
    CHECK(parseTime("+1.5 µs", trace) == start + 1500ns);
    CHECK(parseTime("+0.123456789s", trace) == start + 123'456'789ns);
    CHECK(parseTime("+2", trace) == start + 2s);
}

TEST_CASE("what Weft prints it reads, also after midnight") {
    const Timestamp time = start + GENERATE(0h, 9h, 19h);
    CHECK(parseTime(formatSeconds(time), trace) == time);
    CHECK(parseTime(formatClock(time), trace) == time);
    CHECK(parseTime(formatDateAndClock(time), trace) == time);
}

TEST_CASE("what is not a time is refused") {
    const char* text = GENERATE("", "noon", "+", "+ms", "250ms", "25:61:00", "1e9", "+inf", "99999999999999999999",
                                "9999-01-01 00:00:00");
    CAPTURE(text);
    CHECK_THROWS_AS(parseTime(text, trace), InputError);
}

TEST_CASE("durations take a fitting unit") {
    CHECK(formatDuration(11'980ns) == "11.98 µs");
    CHECK(formatDuration(999'999ns) == "1 ms");
    CHECK(formatDuration(0ns) == "0 ns");
    CHECK(formatDuration(5h) == "18000 s");
    CHECK(formatSeconds(timestampFromNs(-1)) == "-0.000000001");
}
