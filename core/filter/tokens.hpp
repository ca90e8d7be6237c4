#pragma once

#include "core/filter/filter.hpp"

#include <vector>

namespace weft {

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtMost, Greater, AtLeast, Matches, MatchesNot };

struct Token {
    enum class Kind : std::uint8_t { Word, Quoted, Relation, Not, And, Or, Xor, In, Open, Close, Comma, End };

    Kind kind = Kind::End;
    TextPlace place;
    /// As typed, but without the quotes.
    std::string_view text;
    Relation relation = Relation::Equal;
    /// A Quoted whose closing quote is missing.
    bool unfinished = false;

    /// A word such as `and` is no keyword where a value must stand.
    bool canBeValue() const;
    std::size_t end() const { return place.offset + place.length; }
};

/// Any text can be split. The last token is the End.
std::vector<Token> tokenize(std::string_view text);

/// What a Word or Quoted stands for.
std::string unescaped(const Token& token);

} // namespace weft
