#include "core/filter/expression.hpp"
#include "core/queries/completion.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

using namespace weft;

namespace {

/// With every bracket: `and(4=1, not(4=2))`.
std::string shapeOf(const Expression& expression) {
    using Kind = Expression::Kind;
    if (expression.kind == Kind::PlainText)
        return "text";
    if (expression.kind == Kind::Test)
        return fmt::format("{}{}:{}:{}", raw(expression.subject.kind), expression.subject.field,
                           raw(expression.relation), fmt::join(expression.values, ","));
    std::vector<std::string> operands;
    operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands)
        operands.push_back(shapeOf(operand));
    return fmt::format("{}({})", raw(expression.kind), fmt::join(operands, " "));
}

std::string shapeOf(std::string_view text) {
    return shapeOf(*Filter::parse(text).root());
}

FilterError errorIn(std::string_view text) {
    try {
        Filter::parse(text);
    } catch (const FilterError& error) {
        return error;
    }
    return {"no error", {}};
}

/// Writes one random filter twice: with every bracket, and as a person might.
class Writer {
public:
    explicit Writer(unsigned seed) : random_(seed) {}

    struct Texts {
        std::string strict;
        std::string loose;
    };

    /// Operators rank from 0 for `or` to 3 for `not`. One that ranks below `least` needs brackets.
    Texts write(int depth, unsigned least) {
        const unsigned rank = depth == 0 ? 4 : random_() % 5;
        if (rank == 4) {
            const auto number = random_() % 100;
            return {fmt::format("tid == {}", number), fmt::format("{}{}{}{}{}", pick({"tid", "TID", "state.pid"}),
                                                                  space(), pick({"=", "=="}), space(), number)};
        }
        const Texts left = write(depth - 1, std::min(rank + 1, 3U));
        Texts both{"!(" + left.strict + ")", pick({"!", "not ", "NOT "}) + left.loose};
        if (rank < 3) {
            const Texts right = write(depth - 1, rank + 1);
            const std::array<std::string, 3> loose{pick({"|", "||", " or ", " OR "}), "^", pick({"&", "&&", " And "})};
            both = {fmt::format("({}) {} ({})", left.strict, std::array{"||", "^", "&&"}[rank], right.strict),
                    left.loose + space() + loose[rank] + space() + right.loose};
        }
        if (rank < least || random_() % 8 == 0)
            both.loose = "(" + both.loose + ")";
        return both;
    }

private:
    std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
    std::string space() { return pick({"", " ", "  ", "\t", "\u00a0", "\r\n"}); }

    std::mt19937 random_;
};

std::vector<std::string> choicesAt(std::string text) {
    TraceSummary trace{.traces = {{.host = "web 1"}}};
    trace.eventTypes = {{"sched_switch", {"next_tid", "prev_tid"}, 2}, {"switch_mode", {"ret"}, 1}};
    const std::size_t cursor = text.find('@');
    text.erase(cursor, 1);
    const Completions completions = completeFilter(text, cursor, trace);
    std::vector<std::string> results;
    results.reserve(completions.choices.size());
    for (const Completion& choice : completions.choices)
        results.push_back(std::string(text).replace(completions.place.offset, completions.place.length, choice.text));
    return results;
}

} // namespace

TEST_CASE("A filter means the same however it is spelt", "[filter]") {
    for (unsigned seed = 0; seed < 500; ++seed) {
        const Writer::Texts texts = Writer(seed).write(4, 0);
        CAPTURE(texts.strict, texts.loose);
        REQUIRE(shapeOf(texts.loose) == shapeOf(texts.strict));
    }
    CHECK(shapeOf("\ufeff comm == “a b” ") == shapeOf("comm == 'a b'"));
    CHECK(shapeOf("comm = ‘a’ AND cpu ≠ 1") == shapeOf("comm == a && cpu != 1"));
    CHECK(shapeOf("cpu NOT IN (1,)") == shapeOf("cpu != 1"));
    CHECK(shapeOf("comm == and and comm == or") == shapeOf("comm == 'and' && comm == 'or'"));
    CHECK(shapeOf("time > [2027-01-02 16:43:17.5]") == shapeOf("time > '[2027-01-02 16:43:17.5]'"));
    CHECK(shapeOf("state.execution_mode = USER_MODE") == shapeOf("mode == user"));
    CHECK(shapeOf("event.field.fs.open.fd = 1") == shapeOf("fields.'fd' == 1"));
    CHECK(shapeOf("can't write in file") == "text");
    CHECK(Filter::parse(" \t").matchesAll());
}

TEST_CASE("Any text is a filter or an error with a place", "[filter]") {
    const std::vector<std::string> pieces{"tid", "name", "time", "fields.", "x", "1",   "-", "0x", "==",  "~",  "<",
                                          "in",  "not",  "&&",   "|",       "^", "(",   ")", ",",  "'",   "\"", "“",
                                          "\\",  " ",    " ",    "\xff",    "[", "+1s", "é", "*",  {'\0'}};
    std::mt19937 random(3);
    int accepted = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text;
        for (auto count = random() % 9; count > 0; --count)
            text += pieces[random() % pieces.size()];
        CAPTURE(text);
        const FilterError error = errorIn(text);
        accepted += error.what() == std::string("no error") ? 1 : 0;
        REQUIRE(error.place.offset + error.place.length <= text.size());
        REQUIRE(error.withCaret(text).ends_with('^'));
        const TextPlace place = completeFilter(text, random() % (text.size() + 1), {}).place;
        REQUIRE(place.offset + place.length <= text.size());

        const Filter quoted = Filter::parse(fieldSubject(text) + " == " + filterValue(text));
        REQUIRE(quoted.root()->subject.field == text);
        REQUIRE(quoted.root()->values == std::vector{text});
    }
    CHECK(accepted > 500);
}

TEST_CASE("A filter's error names its cause and its place", "[filter]") {
    struct Case {
        std::string_view text, wrong, words;
    };
    for (const Case& expected :
         std::vector<Case>{{"cpu == 1 && tidd == 3", "tidd", "Did you mean tid?"},
                           {"ret < 0", "ret", "fields.ret"},
                           {"(cpu == 1", "", "\")\" is missing"},
                           {"cpu == 1)", ")", "has no \"(\""},
                           {"cpu ==", "", "A value is missing"},
                           {"cpu == 1 &&", "", "A test is missing"},
                           {"tid 5", "5", "An operator"},
                           {"tid == gzip", "gzip", "not a number"},
                           {"tid == 99999999999999999999", "99999999999999999999", "64 bits"},
                           {"comm == Web Content", "Content", "in quotes"},
                           {"comm == 'gzip", "'gzip", "closing quote"},
                           {"comm < a", "<", "is text"},
                           {"name ~ '(a'", "'(a'", "regular expression"},
                           {"mode == sycall", "sycall", "syscall"},
                           {"time > next week", "next week", "not a time"},
                           {"tid == 181 || 182", "182", "Write tid in (181, 182)"},
                           {"state.pid = 181 | 182", "182", "Write tid in (181, 182)"},
                           {"tid != 181 and not 182", "182", "Write tid not in (181, 182)"},
                           {"cpu > 1 && (3)", "3", "Write cpu and an operator"},
                           {"fields.flags == 0x40 | 0x80", "0x80", "fields.flags in (0x40, 0x80)"},
                           {"mode == irq || softirq", "softirq", "mode in (irq, softirq)"},
                           {"time > +1s && +2s", "+2s", "Write time and an operator"},
                           {"tid == 181, 182", ",", "Write tid in (181, 182)"},
                           {"tid == (181 || 182)", "==", "tid in (a, b)"},
                           {"tid in (181 || 182)", "||", "commas"},
                           {"100 < tid", "100", "comes first"},
                           {"fields.flags & 0x40", "&", "fields.flags == 0x40"},
                           {"(fields.flags&64) != 0", "&", "bits"},
                           {"flags & 0x40", "&", "fields.flags == 0x40"},
                           {"cpu | 1", "|", "bits"},
                           {"cpu == 1 && !fields.ret", "fields.ret", "fields.ret != 0"},
                           {"fields.'a b' && x", "&&", "An operator"},
                           {"fields.count > 1x", "1x", "not a number"},
                           {"fields.count <= 4k", "4k", "without a unit"},
                           {"fields.count > 1,000", ",", "numbers without it"},
                           {"time > 1798909344173593841", "1798909344173593841", "1798909344.173593841"},
                           {"event.tsc > 1", "event.tsc", "cycle counts"}}) {
        const FilterError error = errorIn(expected.text);
        CAPTURE(expected.text, error.what());
        CHECK(expected.text.substr(error.place.offset, error.place.length) == expected.wrong);
        CHECK(std::string_view(error.what()).find(expected.words) != std::string_view::npos);
    }
    CHECK(errorIn("é && tidd == 3").withCaret("é && tidd == 3").ends_with("\n  é && tidd == 3\n       ^^^^"));
    CHECK(parseSubject(" fields.ret ") == Subject{SubjectKind::Field, "ret"});
    CHECK_THROWS_AS(parseSubject("comm x"), FilterError);
}

TEST_CASE("Plain text may look like a part of a test", "[filter]") {
    for (const std::string_view text : {"182", "404 || 500", "404 | 0x1f4", "time", "cpu && status", "error & 404",
                                        "tid == 181 || '182'", "'fields.ret'", "tid == 181 && passwd",
                                        "name ~ tracef && 404", "fields.msg > '1x'", "fields.address == 10.0.0.1"}) {
        CAPTURE(text);
        CHECK_NOTHROW(Filter::parse(text));
    }
}

TEST_CASE("A filter's depth and length are limited", "[filter]") {
    const auto nested = [](std::size_t depth) { return std::string(depth, '(') + "a" + std::string(depth, ')'); };
    CHECK_NOTHROW(Filter::parse(nested(Filter::maxDepth)));
    CHECK(errorIn(nested(Filter::maxDepth + 1)).place == TextPlace{Filter::maxDepth, 1});
    CHECK(errorIn(std::string(10'000, '!')).place == TextPlace{Filter::maxDepth, 1});
    CHECK(errorIn(std::string(Filter::maxLength + 1, 'a')).place == TextPlace{Filter::maxLength, 1});

    std::string chain = "tid == 0";
    for (int tid = 1; tid < 1000; ++tid)
        chain += fmt::format(" || tid == {}", tid);
    CHECK(Filter::parse(chain).root()->operands.size() == 1000);
}

TEST_CASE("Filters are put together from parts", "[filter]") {
    CHECK(bothFilters("a || b", "c && (d | e)") == "(a || b) && c && (d | e)");
    CHECK(bothFilters(" ", "a or b") == "a or b");
    CHECK(fieldFilter("ret", "-2") == "fields.ret == -2");
    CHECK(fieldFilter("msg", R"("a \"b\"\n")") == R"(fields.msg == "a \"b\"\n")");
}

TEST_CASE("Completion offers what can stand at the cursor", "[filter]") {
    using Texts = std::vector<std::string>;
    CHECK(choicesAt("cpu == 1 && !com@") == Texts{"cpu == 1 && !comm"});
    CHECK(choicesAt("fields.ne@xxx > 1") == Texts{"fields.next_tid > 1"});
    CHECK(choicesAt("name == SW@") == Texts{"name == switch_mode", "name == sched_switch"});
    CHECK(choicesAt("name in (a, 'sch@") == Texts{"name in (a, sched_switch"});
    CHECK(choicesAt("mode == sy@") == Texts{"mode == syscall"});
    CHECK(choicesAt("host==@") == Texts{"host==\"web 1\""});
    CHECK(choicesAt("comm @").front() == "comm ==");
    CHECK(choicesAt("tid == 1 @") == Texts{"tid == 1 &&", "tid == 1 ||"});
}
