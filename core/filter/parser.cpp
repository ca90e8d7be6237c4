#include "core/filter/expression.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/filter/slips.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <charconv>
#include <cmath>

namespace weft {

namespace {

using Kind = Token::Kind;

constexpr std::int64_t patternMemory = 1 << 20;

[[noreturn]] void refuse(TextPlace place, const std::string& message) {
    throw FilterError(message, place);
}

TextPlace spanning(const Token& first, const Token& last) {
    return {first.place.offset, last.end() - first.place.offset};
}

std::shared_ptr<const RE2> compile(const std::string& pattern, bool isPlainText, TextPlace place) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_capture(true);
    options.set_max_mem(patternMemory);
    options.set_literal(isPlainText);
    options.set_case_sensitive(!isPlainText);
    auto compiled = std::make_shared<const RE2>(pattern, options);
    if (!compiled->ok())
        refuse(place, fmt::format("This {}: {}.", isPlainText ? "cannot be searched for" : "is no regular expression",
                                  printable(compiled->error())));
    return compiled;
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

    std::optional<Expression> parse() {
        if (peek().kind == Kind::End)
            return std::nullopt;
        for (const Token& token : tokens_)
            if (token.unfinished)
                refuse(token.place, "The closing quote is missing.");
        Expression whole = chain(0);
        if (peek().kind == Kind::Close)
            refuse(peek().place, "This \")\" has no \"(\".");
        if (peek().kind != Kind::End)
            refuseAfterTest();
        return whole;
    }

private:
    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    const Token& last() const { return tokens_[next_ - 1]; }

    bool take(Kind kind) {
        const bool isThere = peek().kind == kind;
        next_ += isThere ? 1 : 0;
        return isThere;
    }

    [[noreturn]] void refuseAfterTest() const {
        if (peek().kind == Kind::Comma && lastTest_ && lastTest_->valuePlaces.back() == last().place)
            refuse(peek().place, lastTest_->relation <= Relation::Unequal && peek(1).canBeValue()
                                     ? adviseList(*lastTest_, peek(1).text) + " for several values."
                                     : "\",\" cannot stand here. Write numbers without it, and join tests with &&.");
        refuse(peek().place, fmt::format("\"{}\" cannot stand here. Join tests with && or ||, and put text that has "
                                         "spaces or signs in quotes.",
                                         printable(peek().text)));
    }

    [[noreturn]] void refuseMissing(std::string_view what) const {
        refuse(peek().place, next_ == 0 ? fmt::format("{} is missing before \"{}\".", what, printable(peek().text))
                                        : fmt::format("{} is missing after \"{}\".", what, printable(last().text)));
    }

    void close() {
        if (peek().kind == Kind::End)
            refuse(peek().place, "A \")\" is missing.");
        if (!take(Kind::Close))
            refuseAfterTest();
    }

    /// Operands that the operator of this rank joins. They lie side by side, so a long chain is not deep.
    Expression chain(std::size_t rank) {
        constexpr std::array<std::pair<Kind, Expression::Kind>, 3> operators{
            {{Kind::Or, Expression::Kind::Or}, {Kind::Xor, Expression::Kind::Xor}, {Kind::And, Expression::Kind::And}}};
        if (rank == operators.size())
            return operand();
        Expression joined{.kind = operators[rank].second};
        do
            joined.operands.push_back(chain(rank + 1));
        while (take(operators[rank].first));
        return joined.operands.size() == 1 ? std::move(joined.operands.front()) : std::move(joined);
    }

    Expression operand() {
        const bool negated = take(Kind::Not);
        if (!negated && !take(Kind::Open))
            return testOrText();
        if (++depth_ > Filter::maxDepth)
            refuse(last().place, fmt::format("Brackets and negations are nested more than {} deep.", Filter::maxDepth));
        Expression inner = negated ? operand() : chain(0);
        --depth_;
        if (!negated) {
            close();
            return inner;
        }
        Expression negation{.kind = Expression::Kind::Not};
        negation.operands.push_back(std::move(inner));
        return negation;
    }

    Expression testOrText() {
        const std::size_t start = next_;
        const Token& first = peek();
        if (first.kind != Kind::Word && first.kind != Kind::Quoted)
            refuseMissing("A test");
        if (std::optional<Subject> subject = takeSubject(tokens_, next_)) {
            if (peek().kind == Kind::Relation || peek().kind == Kind::In ||
                (peek().kind == Kind::Not && peek(1).kind == Kind::In))
                return lastTest_.emplace(test(std::move(*subject), first));
            if (peek().kind == Kind::Word || peek().kind == Kind::Quoted || next_ > start + 1)
                refuseMissing("An operator such as ==");
        }
        next_ = start + 1;
        if (peek().kind == Kind::Relation || (peek().kind == Kind::In && peek(1).kind == Kind::Open))
            refuse(first.place, first.kind == Kind::Word ? explainUnknownSubject(first.text)
                                                         : "A subject is written without quotes.");
        std::string text = unescaped(first);
        while (first.kind == Kind::Word && (peek().kind == Kind::Word || peek().kind == Kind::In) &&
               peek(1).kind != Kind::Relation)
            text.append(" ").append(tokens_[next_++].text);
        refuseHalfTest(tokens_, start, next_, lastTest_ ? &*lastTest_ : nullptr);
        const TextPlace place = spanning(first, last());
        return {.kind = Expression::Kind::PlainText,
                .pattern = compile(text, true, place),
                .literal = text,
                .place = place,
                .isBare = first.kind == Kind::Word};
    }

    Expression test(Subject subject, const Token& word) {
        Expression test{.subject = std::move(subject), .place = spanning(word, last())};
        if (!take(Kind::Relation)) {
            test.relation = take(Kind::Not) ? Relation::Unequal : Relation::Equal;
            take(Kind::In);
            list(test);
            return test;
        }
        test.relation = last().relation;
        const SubjectType type = typeOf(test.subject.kind);
        const bool isPattern = test.relation >= Relation::Matches;
        const bool isOrder = !isPattern && test.relation >= Relation::Less;
        if ((isOrder && type == SubjectType::Text) || (isPattern && type == SubjectType::Time))
            refuse(last().place, fmt::format("{} is {}, so \"{}\" does not apply to it.", word.text,
                                             isOrder ? "text" : "a time", last().text));
        if (test.relation <= Relation::Unequal && peek().kind == Kind::Open)
            refuse(last().place, fmt::format("\"{}\" takes one value. Write {} {}in (a, b) for several.", last().text,
                                             spellingOf(test.subject), test.relation == Relation::Equal ? "" : "not "));
        if (isPattern) {
            // Its backslashes are RE2's to read.
            const Token& pattern = takeValue();
            test.pattern = compile(std::string(pattern.text), false, pattern.place);
            test.valuePlaces.push_back(pattern.place);
            if (pattern.text.find_first_of(R"(\^$|?*+()[]{})") == std::string_view::npos)
                test.literal = pattern.text;
        } else {
            value(test);
        }
        return test;
    }

    void list(Expression& test) {
        if (!take(Kind::Open))
            refuseMissing("A \"(\"");
        do
            value(test);
        while (take(Kind::Comma) && peek().kind != Kind::Close);
        if (peek().kind != Kind::Close && peek().kind != Kind::End)
            refuse(peek().place, fmt::format("\"{}\" cannot stand in a list. Put commas between its values, and text "
                                             "that has spaces or signs in quotes.",
                                             printable(peek().text)));
        close();
    }

    const Token& takeValue() {
        if (!peek().canBeValue())
            refuseMissing("A value");
        return tokens_[next_++];
    }

    void value(Expression& test) {
        const Token& first = takeValue();
        std::string text = unescaped(first);
        const SubjectKind kind = test.subject.kind;
        test.valuePlaces.push_back(first.place);
        if (const auto vocabulary = vocabularyOf(kind); !vocabulary.empty()) {
            const std::vector<std::string> meant = wordsMeant(kind, text);
            if (meant.empty())
                refuse(first.place, fmt::format("\"{}\" is none of {}.", printable(text), fmt::join(vocabulary, ", ")));
            test.values.insert(test.values.end(), meant.begin(), meant.end());
            return;
        }
        // A field may hold text such as 10.0.0.1, which is asked for with == and hardly with >.
        const bool ordersNumbers = kind == SubjectKind::Field && test.relation >= Relation::Less &&
                                   first.kind == Kind::Word && looksNumeric(text);
        if ((typeOf(kind) == SubjectType::Integer || ordersNumbers) && !Number::parse(text))
            refuse(first.place, explainNoNumber(text));
        if (typeOf(kind) == SubjectType::Time) {
            // A date or a unit may stand apart.
            while (first.kind == Kind::Word && take(Kind::Word))
                text.append(" ").append(last().text);
            test.valuePlaces.back() = spanning(first, last());
            try {
                const Timestamp now = std::chrono::system_clock::now();
                parseTime(text, {now, now});
            } catch (const InputError& error) {
                refuse(test.valuePlaces.back(), error.what());
            }
        }
        test.values.push_back(std::move(text));
    }

    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    std::size_t depth_ = 0;
    std::optional<Expression> lastTest_;
};

} // namespace

std::optional<Number> Number::parse(std::string_view text) {
    const auto take = [&](std::string_view prefix) {
        const bool isThere = text.starts_with(prefix);
        text.remove_prefix(isThere ? prefix.size() : 0);
        return isThere;
    };
    Number number;
    number.negative = !take("+") && (take("-") || take("−") || take("–"));
    number.hexadecimal = take("0x") || take("0X");
    if (text.empty() || !absl::ascii_isxdigit(text.front()))
        return std::nullopt;
    const char* const end = text.data() + text.size();
    const auto integer = std::from_chars(text.data(), end, number.magnitude, number.hexadecimal ? 16 : 10);
    if (integer.ptr == end) {
        if (integer.ec != std::errc())
            return std::nullopt;
        number.real = static_cast<double>(number.magnitude);
    } else {
        const auto real = std::from_chars(text.data(), end, number.real);
        if (number.hexadecimal || real.ptr != end || real.ec != std::errc())
            return std::nullopt;
        const bool fits = number.real < 0x1p64;
        number.magnitude = fits ? static_cast<std::uint64_t>(number.real) : ~std::uint64_t{0};
        number.hasFraction = !fits || std::trunc(number.real) != number.real;
    }
    number.real = number.negative ? -number.real : number.real;
    return number;
}

Filter::Filter(Expression root) : root_(std::make_shared<const Expression>(std::move(root))) {}

Filter Filter::parse(std::string_view text) {
    if (text.size() > maxLength)
        refuse({maxLength, text.size() - maxLength},
               fmt::format("The filter is longer than {} bytes.", formatCount(maxLength)));
    std::optional<Expression> root = Parser(text).parse();
    Filter filter = root ? Filter(std::move(*root)) : Filter();
    filter.text_ = text;
    return filter;
}

} // namespace weft
