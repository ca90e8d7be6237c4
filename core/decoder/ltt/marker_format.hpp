#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::ltt {

/// The sizes of C's types where a marker was compiled.
struct TypeSizes {
    std::uint8_t integer = 4;
    std::uint8_t longInteger = 4;
    std::uint8_t pointer = 4;
    std::uint8_t size = 4;
};

struct MarkerField {
    std::string name;
    /// 0 for a string.
    std::uint8_t bytes = 0;
    bool isSigned = false;
    bool networkOrder = false;
    bool hexadecimal = false;
};

/// Reads a format such as `prev_pid %d prev_state #2d%ld`, where `#` gives the stored type and `%` the shown one.
std::vector<MarkerField> parseMarkerFormat(std::string_view format, TypeSizes sizes);

} // namespace weft::ltt
