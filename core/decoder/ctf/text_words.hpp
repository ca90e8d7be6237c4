#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The library decodes an array of characters letter by letter, which for the thread names in scheduler events is a
// sixth of all its work. So the metadata that it gets declares LTTng's short arrays as a few integers: words.

namespace weft::ctf {

constexpr std::size_t longestWordText = 32;

/// Only direct members of payloads and contexts are changed, and every line keeps its number.
std::string withTextsAsWords(std::string_view metadata);

struct WordText {
    std::string_view name;
    /// The members that it takes, which are little-endian integers.
    std::uint32_t words = 0;
};

/// For the name of a text's first word. Nothing for any other member.
std::optional<WordText> wordTextOf(std::string_view member);

} // namespace weft::ctf
