#include "core/decoder/ltt/marker_format.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <optional>

namespace weft::ltt {

namespace {

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool startsWithOneOf(std::string_view text, std::string_view letters) {
    return !text.empty() && letters.find(text.front()) != std::string_view::npos;
}

std::uint8_t takeLength(std::string_view& text, TypeSizes sizes, bool allowsDigit) {
    if (allowsDigit && startsWithOneOf(text, "1248")) {
        const char digit = text.front();
        text.remove_prefix(1);
        return static_cast<std::uint8_t>(digit - '0');
    }
    if (take(text, "ll") || take(text, "L"))
        return 8;
    if (take(text, "l"))
        return sizes.longInteger;
    if (take(text, "z") || take(text, "Z"))
        return sizes.size;
    if (take(text, "t"))
        return sizes.pointer;
    return take(text, "h") ? 2 : sizes.integer;
}

/// What follows a `#` or a `%`. Nothing if no conversion does.
std::optional<MarkerField> takeType(std::string_view& text, TypeSizes sizes, bool isStoredType) {
    MarkerField field;
    if (isStoredType)
        field.networkOrder = take(text, "n");
    else
        while (startsWithOneOf(text, "-+# 0123456789."))
            text.remove_prefix(1);
    field.bytes = takeLength(text, sizes, isStoredType);
    if (!startsWithOneOf(text, "diuxXopcs"))
        return std::nullopt;
    field.isSigned = startsWithOneOf(text, "di");
    field.hexadecimal = startsWithOneOf(text, "xXp");
    switch (text.front()) {
    case 'p': field.bytes = sizes.pointer; break;
    case 'c': field.bytes = 1; break;
    case 's': field.bytes = 0; break;
    default: break;
    }
    text.remove_prefix(1);
    return field;
}

std::string firstWord(std::string_view text) {
    std::string word;
    for (const char letter : text) {
        if (absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == '_')
            word += letter;
        else if (!word.empty())
            break;
    }
    return word;
}

} // namespace

std::vector<MarkerField> parseMarkerFormat(std::string_view format, TypeSizes sizes) {
    std::vector<MarkerField> fields;
    std::string name;
    for (std::size_t sign = 0; (sign = format.find_first_of("#%")) != std::string_view::npos;) {
        if (name.empty())
            name = firstWord(format.substr(0, sign));
        format.remove_prefix(sign);
        if (take(format, "%%") || take(format, "##"))
            continue;

        const bool hasStoredType = take(format, "#");
        std::optional<MarkerField> field = hasStoredType ? takeType(format, sizes, true) : std::nullopt;
        if (take(format, "%")) {
            const std::optional<MarkerField> shown = takeType(format, sizes, false);
            if (!hasStoredType)
                field = shown;
            else if (field && shown)
                field->hexadecimal = shown->hexadecimal;
        }
        if (field) {
            field->name = name.empty() ? fmt::format("field {}", fields.size() + 1) : name;
            fields.push_back(std::move(*field));
        }
        name.clear();
    }
    return fields;
}

} // namespace weft::ltt
