#include "core/filter/tokens.hpp"

#include "core/base/text.hpp"
#include "core/filter/letters.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace weft {

namespace {

/// On each side of an error, so that the line fits a terminal.
constexpr std::size_t bytesShown = 60;

std::size_t lettersIn(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continuesLetter));
}

std::string asOperand(std::string_view filter) {
    int depth = 0;
    for (const Token& token : tokenize(filter)) {
        depth += (token.kind == Token::Kind::Open) - (token.kind == Token::Kind::Close);
        if (depth == 0 && (token.kind == Token::Kind::Or || token.kind == Token::Kind::Xor))
            return fmt::format("({})", filter);
    }
    return std::string(filter);
}

} // namespace

std::string pointAt(TextPlace place, std::string_view text, std::string_view message) {
    const std::size_t begin = letterStart(text, place.offset);
    const std::size_t end = letterStart(text, begin + std::min(place.length, bytesShown));
    const std::size_t from = letterStart(text, begin - std::min(begin, bytesShown));
    const std::size_t to = letterStart(text, end + bytesShown);
    const std::string before = (from > 0 ? "…" : "") + printable(text.substr(from, begin - from));
    const std::string wrong = printable(text.substr(begin, end - begin));
    return fmt::format("{}\n  {}{}{}{}\n  {}{}", message, before, wrong, printable(text.substr(end, to - end)),
                       to < text.size() ? "…" : "", std::string(lettersIn(before), ' '),
                       std::string(std::max<std::size_t>(lettersIn(wrong), 1), '^'));
}

std::string filterValue(std::string_view text) {
    const auto isPlain = [](char letter) {
        return absl::ascii_isalnum(letter) || std::string_view("_-./:").find(letter) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, isPlain) && tokenize(text).front().kind == Token::Kind::Word)
        return std::string(text);

    const bool isPrintable = printable(text) == text;
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\')
            quoted.append({'\\', letter});
        else if (letter == '\n')
            quoted += "\\n";
        else if (isPrintable || absl::ascii_isprint(letter))
            quoted += letter;
        else
            quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    }
    return quoted + '"';
}

std::string fieldSubject(std::string_view field) {
    return "fields." + filterValue(field);
}

std::string fieldFilter(std::string_view field, std::string_view json) {
    const auto value = nlohmann::json::parse(json, nullptr, false);
    return fmt::format("{} == {}", fieldSubject(field),
                       filterValue(value.is_string() ? value.get_ref<const std::string&>() : json));
}

std::string bothFilters(std::string_view first, std::string_view second) {
    if (tokenize(first).size() == 1)
        return std::string(second);
    if (tokenize(second).size() == 1)
        return std::string(first);
    return fmt::format("{} && {}", asOperand(first), asOperand(second));
}

} // namespace weft
