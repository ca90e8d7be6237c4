#pragma once

#include <algorithm>
#include <string_view>

namespace weft {

constexpr bool continuesLetter(char byte) {
    return (byte & 0xC0) == 0x80;
}

/// The last place at or before `offset` where UTF-8 text can be cut.
constexpr std::size_t letterStart(std::string_view text, std::size_t offset) {
    offset = std::min(offset, text.size());
    while (offset > 0 && offset < text.size() && continuesLetter(text[offset]))
        --offset;
    return offset;
}

} // namespace weft
