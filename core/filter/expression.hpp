#pragma once

#include "core/filter/subject.hpp"
#include "core/filter/tokens.hpp"

#include <optional>

namespace re2 {
class RE2;
}

namespace weft {

/// A number as it was typed. Sign and magnitude hold both the signed and the unsigned 64-bit integers.
struct Number {
    bool negative = false;
    /// Rounded towards zero.
    std::uint64_t magnitude = 0;
    bool hasFraction = false;
    bool hexadecimal = false;
    double real = 0;

    static std::optional<Number> parse(std::string_view text);
};

/// A parsed filter, or a part of one.
struct Expression {
    enum class Kind : std::uint8_t { Test, PlainText, Not, And, Or, Xor };

    Kind kind = Kind::Test;
    std::vector<Expression> operands;

    Subject subject;
    Relation relation = Relation::Equal;
    /// A Test is Equal if it equals any of them, and Unequal if it equals none. Other relations have one.
    std::vector<std::string> values;
    /// Of PlainText, Matches and MatchesNot.
    std::shared_ptr<const re2::RE2> pattern;
    /// The text that `pattern` finds, if it is no more than text.
    std::string literal;

    // How it was typed.
    /// Of a Test's subject, or of PlainText.
    TextPlace place;
    /// Of its values or its pattern. A word of a vocabulary has one, even if it stands for two values.
    std::vector<TextPlace> valuePlaces;
    /// PlainText without quotes.
    bool isBare = false;
};

enum class SubjectType : std::uint8_t { Integer, Time, Text, Any };

SubjectType typeOf(SubjectKind kind);
/// Empty if no subject is called so. `word` may be in any letter case.
std::optional<Subject> findSubject(std::string_view word);
/// As a filter names it.
std::string spellingOf(const Subject& subject);
/// All values of a subject that has only a few; else none.
std::vector<std::string_view> vocabularyOf(SubjectKind kind);
/// The words of that vocabulary that `word` stands for, in any letter case or in LTTV's spelling.
std::vector<std::string> wordsMeant(SubjectKind kind, std::string_view word);
/// A sentence about a word that is no subject.
std::string explainUnknownSubject(std::string_view word);

/// Reads the subject at `tokens[next]`, which is not the End, and passes it. Empty if there is none.
std::optional<Subject> takeSubject(const std::vector<Token>& tokens, std::size_t& next);

} // namespace weft
