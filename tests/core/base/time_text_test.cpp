#include "core/base/errors.hpp"
#include "core/base/time_text.hpp"
#include "tests/support/catch.hpp"

#include <cstdlib>
#include <optional>

using namespace weft;
using namespace std::chrono_literals;

namespace {

const Timestamp start = timestampFromNs(1'798'908'197'023'400'001);
const TimeRange trace{start, start + 20h};

class TimeZone {
public:
    explicit TimeZone(const char* name) {
        if (const char* before = std::getenv("TZ"))
            before_ = before;
        setenv("TZ", name, 1);
    }
    ~TimeZone() { before_ ? setenv("TZ", before_->c_str(), 1) : unsetenv("TZ"); }
    TimeZone(const TimeZone&) = delete;
    TimeZone& operator=(const TimeZone&) = delete;

private:
    std::optional<std::string> before_;
};

} // namespace

TEST_CASE("times are read exactly, as people type and paste them") {
    CHECK(parseTime("1798908197.023400001", trace) == start);
    CHECK(parseTime(" [1798908197.0234]\n", trace) == start - 1ns);
    CHECK(parseTime("+250ms", trace) == start + 250ms);
    CHECK(parseTime("+1.5 µs", trace) == start + 1500ns);
    CHECK(parseTime("+0.123456789s", trace) == start + 123'456'789ns);
    CHECK(parseTime("+2", trace) == start + 2s);
    CHECK(parseTime("\u00a0+2\u202fms", trace) == start + 2ms);
    CHECK(parseTime("2027-01-02T16:43:17.023400001Z", trace) == start);
    CHECK(parseTime("2027-01-02T17:43:17.023400001+0100", trace) == start);
    CHECK(parseTime("11:43:17.023400001-05:00", trace) == start);
}

TEST_CASE("in the hour that repeats when clocks are set back, a time is the one in the trace") {
    // 02:30 in Berlin on 25 October 2026, first in summer time and then in winter time.
    const Timestamp time = Timestamp(1'792'888'200s) + GENERATE(0h, 1h);
    const TimeZone berlin("Europe/Berlin");
    CHECK(parseTime("02:30:00", {time, time}) == time);
    CHECK(parseTime("2026-10-25 02:30", {time, time}) == time);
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

TEST_CASE("A time outside the trace is explained, with what was likely meant") {
    const TimeRange range{timestampFromNs(52'000'000'000), timestampFromNs(54'000'000'000)};
    for (const char* text : {"52", "+0s", "+2s", "[53.5]"})
        CHECK(!explainOutside(text, range));
    for (const auto& [text, meant] :
         std::vector<std::pair<std::string, std::string>>{{"1.5", "+1.5s,"},
                                                          {"250", "+250ms,"},
                                                          {"+250", "+250ms,"},
                                                          {"+53.5", "53.5?"},
                                                          {"53000000001", "53.000000001?"}}) {
        const std::string sentence = explainOutside(text, range).value();
        CAPTURE(sentence);
        CHECK(sentence.find("Did you mean " + meant) != std::string::npos);
    }
    CHECK(explainOutside("+9s", range) ==
          "+9s is outside the trace. The trace lasts 2 s, from 52.000000000 to 54.000000000.");
}
