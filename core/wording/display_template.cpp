#include "core/wording/display_template.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weft {

namespace {

/// Text to copy, or a field to fill in.
struct Piece {
    std::string_view written;
    std::optional<std::string_view> field;
    std::string_view style;
    bool isStrayBrace = false;
};

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<Piece> piecesOf(std::string_view pattern) {
    std::vector<Piece> pieces;
    while (!pattern.empty()) {
        const std::size_t brace = pattern.find_first_of("{}", 1);
        const bool isDoubled = pattern.starts_with("{{") || pattern.starts_with("}}");
        if (isDoubled) {
            pieces.push_back({pattern.substr(0, 1)});
        } else if (pattern.front() == '{' && brace != std::string_view::npos && pattern[brace] == '}') {
            const std::string_view inner = pattern.substr(1, brace - 1);
            const std::size_t colon = std::min(inner.find(':'), inner.size());
            pieces.push_back({pattern.substr(0, brace + 1), trimmed(inner.substr(0, colon)),
                              trimmed(inner.substr(std::min(colon + 1, inner.size())))});
        } else {
            pieces.push_back({.written = pattern.substr(0, brace), .isStrayBrace = pattern.find_first_of("{}") == 0});
        }
        pattern.remove_prefix(isDoubled ? 2 : pieces.back().written.size());
    }
    return pieces;
}

std::string fill(const FieldRecord& field, std::string_view style) {
    const auto value = nlohmann::json::parse(field.json, nullptr, false);
    if (value.is_string())
        return printable(value.get_ref<const std::string&>());
    if (!value.is_number_integer() || (style != "x" && style != "d"))
        return field.text;
    return style == "x" ? fmt::format("{:#x}", value.get<std::uint64_t>()) : field.json;
}

} // namespace

std::string applyTemplate(std::string_view pattern, const EventRecord& event) {
    std::string text;
    for (const Piece& piece : piecesOf(pattern)) {
        const auto field =
            std::ranges::find_if(event.fields, [&](const FieldRecord& record) { return record.name == piece.field; });
        text += field == event.fields.end() ? std::string(piece.written) : fill(*field, piece.style);
    }
    return text;
}

std::string templateProblem(std::string_view pattern, const std::vector<std::string>& fields) {
    for (const Piece& piece : piecesOf(pattern)) {
        if (piece.isStrayBrace)
            return fmt::format("A \"{0}\" has no partner. Write {0}{0} for the brace itself.", piece.written.front());
        if (piece.field && std::ranges::find(fields, *piece.field) == fields.end())
            return fmt::format("This event has no field \"{}\".", printable(*piece.field));
        if (!piece.style.empty() && piece.style != "x" && piece.style != "d")
            return fmt::format("\"{}\" is no style. Write x for hexadecimal or d for decimal.", printable(piece.style));
    }
    return {};
}

} // namespace weft
