#include "core/filter/slips.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

namespace weft {

namespace {

using Kind = Token::Kind;

bool isNumber(std::string_view word) {
    return Number::parse(word).has_value();
}

/// Whether `word` is of the sort that `test` compares with. Any word could be a name, so names do not count.
bool suits(const Expression& test, std::string_view word) {
    if (typeOf(test.subject.kind) == SubjectType::Time)
        return isTime(word);
    if (!vocabularyOf(test.subject.kind).empty())
        return !test.pattern && !wordsMeant(test.subject.kind, word).empty();
    return isNumber(word) && std::ranges::any_of(test.values, isNumber);
}

} // namespace

void refuseHalfTest(const std::vector<Token>& tokens, std::size_t first, std::size_t end, const Expression* earlier) {
    const Token& word = tokens[first];
    if (word.kind != Kind::Word || end != first + 1)
        return;
    const std::string shown = printable(word.text);
    const bool isSubject = findSubject(word.text).has_value();

    if (const Token& sign = tokens[end]; sign.text == "&" || sign.text == "|" || sign.text == "^") {
        const Token& mask = tokens[std::min(end + 1, tokens.size() - 1)];
        const auto number = mask.kind == Kind::Word ? Number::parse(mask.text) : std::nullopt;
        if (number && !isNumber(word.text) && (isSubject || number->hexadecimal)) {
            const std::string subject = isSubject ? shown : fieldSubject(word.text);
            throw FilterError(fmt::format("\"{}\" joins tests, and does not work on bits. Compare the whole value, as "
                                          "in {} == {}, or list several with {} in (…).",
                                          sign.text, subject, mask.text, subject),
                              sign.place);
        }
    }
    // The subjects without a dot are everyday words, which people also search for.
    if (isSubject && word.text.find('.') != std::string_view::npos)
        throw FilterError(
            fmt::format("{0} is not compared with anything. Write a test such as {0} != 0, or \"{0}\" to find text.",
                        shown),
            word.place);
    if (earlier && suits(*earlier, word.text))
        throw FilterError(
            fmt::format("{0} is not a test. {1}, or \"{0}\" to find text.", shown, adviseList(*earlier, word.text)),
            word.place);
}

std::string adviseList(const Expression& test, std::string_view value) {
    const std::string subject = spellingOf(test.subject);
    if (test.relation > Relation::Unequal)
        return fmt::format("Write {} and an operator before it", subject);
    std::string list;
    for (const std::string& listed : test.values)
        list += (typeOf(test.subject.kind) == SubjectType::Time ? listed : filterValue(listed)) + ", ";
    return fmt::format("Write {} {}in ({}{})", subject, test.relation == Relation::Unequal ? "not " : "", list,
                       printable(value));
}

bool looksNumeric(std::string_view word) {
    const std::size_t digit = word.find_first_not_of("+-.");
    return digit <= 2 && absl::ascii_isdigit(word[digit]);
}

std::string explainNoNumber(std::string_view word) {
    return fmt::format("\"{}\" is not a number of up to 64 bits. Write one such as 4096, -2, 0x1000 or 1.5, without a "
                       "unit.",
                       printable(word));
}

} // namespace weft
