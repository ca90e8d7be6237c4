#include "core/filter/tokens.hpp"

#include <absl/strings/ascii.h>

#include <array>
#include <charconv>
#include <span>

namespace weft {

namespace {

using Kind = Token::Kind;
using namespace std::string_view_literals;

struct Sign {
    std::string_view text;
    Kind kind;
    Relation relation = Relation::Equal;
};

/// A sign comes before those that it begins with.
constexpr std::array signs{
    Sign{"=~", Kind::Relation, Relation::Matches},
    Sign{"~=", Kind::Relation, Relation::Matches},
    Sign{"!~", Kind::Relation, Relation::MatchesNot},
    Sign{"~", Kind::Relation, Relation::Matches},
    Sign{"==", Kind::Relation, Relation::Equal},
    Sign{"=", Kind::Relation, Relation::Equal},
    Sign{"!=", Kind::Relation, Relation::Unequal},
    Sign{"≠", Kind::Relation, Relation::Unequal},
    Sign{"<=", Kind::Relation, Relation::AtMost},
    Sign{"≤", Kind::Relation, Relation::AtMost},
    Sign{"<", Kind::Relation, Relation::Less},
    Sign{">=", Kind::Relation, Relation::AtLeast},
    Sign{"≥", Kind::Relation, Relation::AtLeast},
    Sign{">", Kind::Relation, Relation::Greater},
    Sign{"!", Kind::Not},
    Sign{"&&", Kind::And},
    Sign{"&", Kind::And},
    Sign{"||", Kind::Or},
    Sign{"|", Kind::Or},
    Sign{"^", Kind::Xor},
    Sign{"(", Kind::Open},
    Sign{")", Kind::Close},
    Sign{",", Kind::Comma},
};

constexpr std::array keywords{Sign{"not", Kind::Not}, Sign{"and", Kind::And}, Sign{"or", Kind::Or},
                              Sign{"in", Kind::In}};

// Text that is pasted from a page or a chat brings the later ones of each list.
constexpr std::array spaces{" "sv, "\t"sv, "\n"sv, "\r"sv, "\u00a0"sv, "\u2009"sv, "\u200b"sv, "\u202f"sv, "\ufeff"sv};
constexpr std::array doubleQuotes{"\""sv, "“"sv, "”"sv, "„"sv};
constexpr std::array singleQuotes{"'"sv, "‘"sv, "’"sv};

/// Of the one that `text` begins with, or 0.
std::size_t lengthOfAny(std::string_view text, std::span<const std::string_view> choices) {
    for (const std::string_view choice : choices)
        if (text.starts_with(choice))
            return choice.size();
    return 0;
}

const Sign* signAt(std::string_view text) {
    for (const Sign& sign : signs)
        if (text.starts_with(sign.text))
            return &sign;
    return nullptr;
}

Token quoted(std::string_view rest, std::span<const std::string_view> quotes) {
    const std::size_t begin = lengthOfAny(rest, quotes);
    // Within straight quotes, curly ones are text.
    const auto closers = begin == 1 ? quotes.first(1) : quotes;
    for (std::size_t end = begin; end < rest.size(); end += rest[end] == '\\' ? 2 : 1)
        if (const std::size_t length = lengthOfAny(rest.substr(end), closers))
            return {.kind = Kind::Quoted, .place = {0, end + length}, .text = rest.substr(begin, end - begin)};
    return {.kind = Kind::Quoted, .place = {0, rest.size()}, .text = rest.substr(begin), .unfinished = true};
}

Token word(std::string_view rest) {
    std::size_t end = 1;
    for (; end < rest.size(); ++end) {
        const std::string_view tail = rest.substr(end);
        // An apostrophe belongs to its word, unless it quotes the name of a field.
        if (signAt(tail) || lengthOfAny(tail, spaces) || lengthOfAny(tail, doubleQuotes) ||
            (rest[end - 1] == '.' && lengthOfAny(tail, singleQuotes)))
            break;
    }
    Token token{.kind = Kind::Word, .place = {0, end}, .text = rest.substr(0, end)};
    const std::string lowerCase = absl::AsciiStrToLower(std::string(token.text));
    for (const Sign& keyword : keywords)
        if (lowerCase == keyword.text)
            token.kind = keyword.kind;
    return token;
}

Token firstToken(std::string_view rest, bool isPattern) {
    if (lengthOfAny(rest, doubleQuotes))
        return quoted(rest, doubleQuotes);
    if (lengthOfAny(rest, singleQuotes))
        return quoted(rest, singleQuotes);
    if (const Sign* sign = signAt(rest); sign && !(isPattern && sign->kind == Kind::Xor))
        return {sign->kind, {0, sign->text.size()}, rest.substr(0, sign->text.size()), sign->relation};
    return word(rest);
}

} // namespace

bool Token::canBeValue() const {
    return kind == Kind::Word || kind == Kind::Quoted || (!text.empty() && absl::ascii_isalpha(text.front()));
}

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    for (std::size_t offset = 0; offset < text.size();) {
        if (const std::size_t length = lengthOfAny(text.substr(offset), spaces)) {
            offset += length;
            continue;
        }
        const bool isPattern = !tokens.empty() && tokens.back().relation >= Relation::Matches;
        tokens.push_back(firstToken(text.substr(offset), isPattern));
        tokens.back().place.offset = offset;
        offset = tokens.back().end();
    }
    tokens.push_back({.place = {text.size(), 0}});
    return tokens;
}

std::string unescaped(const Token& token) {
    if (token.kind != Kind::Quoted)
        return std::string(token.text);
    constexpr std::string_view letters = "\\\"'ntr";
    constexpr std::string_view meanings = "\\\"'\n\t\r";
    std::string text;
    for (std::string_view rest = token.text; !rest.empty();) {
        const std::size_t escape = rest.size() > 1 && rest[0] == '\\' ? letters.find(rest[1]) : std::string_view::npos;
        unsigned char byte = 0;
        if (escape != std::string_view::npos) {
            text += meanings[escape];
            rest.remove_prefix(2);
        } else if (rest.size() >= 4 && rest.starts_with("\\x") &&
                   std::from_chars(rest.data() + 2, rest.data() + 4, byte, 16).ptr == rest.data() + 4) {
            text += static_cast<char>(byte);
            rest.remove_prefix(4);
        } else {
            text += rest.front();
            rest.remove_prefix(1);
        }
    }
    return text;
}

} // namespace weft
