#include "core/decoder/ctf/text_words.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

namespace weft::ctf {

namespace {

/// A word is called NAME, this, and the number of words from it to the text's end.
constexpr std::string_view wordMark = "__weft_words_";

std::string declareWords(std::string_view name, std::size_t bytes) {
    std::string members;
    for (; bytes > 0; bytes -= std::min<std::size_t>(bytes, 8))
        members += fmt::format("integer {{ size = {}; align = 8; byte_order = le; }} {}{}{};",
                               8 * std::min<std::size_t>(bytes, 8), name, wordMark, (bytes + 7) / 8);
    return members;
}

/// Replaces each first group of `pattern` with what `rewrite` makes of it.
template <class Rewrite>
std::string replaceEach(std::string_view text, const RE2& pattern, Rewrite rewrite) {
    std::string result;
    const char* copied = text.data();
    for (re2::StringPiece rest(text.data(), text.size()), found; RE2::FindAndConsume(&rest, pattern, &found);) {
        result.append(copied, found.data());
        result += rewrite(std::string_view(found.data(), found.size()));
        copied = found.data() + found.size();
    }
    return result.append(copied, text.data() + text.size());
}

} // namespace

std::string withTextsAsWords(std::string_view metadata) {
    // Braces of integers and enumerations fit in; those of a structure around an integer do not.
    static const RE2 flatScope(R"((\b(?:fields|context) := struct \{(?:[^{}]|\{[^{}]*\})*\}))", RE2::Latin1);
    static const RE2 letters(
        R"((integer \{ size = 8; align = 8; signed = [01]; encoding = (?:UTF8|ASCII); base = 10; \} (\w+)\[([1-9]\d?)\];))",
        RE2::Latin1);
    return replaceEach(metadata, flatScope, [](std::string_view scope) {
        return replaceEach(scope, letters, [](std::string_view member) {
            std::string name;
            std::size_t bytes = 0;
            RE2::FullMatch({member.data(), member.size()}, letters, nullptr, &name, &bytes);
            return bytes <= longestWordText ? declareWords(name, bytes) : std::string(member);
        });
    });
}

std::optional<WordText> wordTextOf(std::string_view member) {
    const std::string_view name = member.substr(0, member.size() - std::min(member.size(), wordMark.size() + 1));
    if (name.empty() || !member.substr(name.size()).starts_with(wordMark))
        return std::nullopt;
    const auto words = static_cast<std::uint32_t>(member.back() - '0');
    return words >= 1 && words <= longestWordText / 8 ? std::optional(WordText{name, words}) : std::nullopt;
}

} // namespace weft::ctf
