#pragma once

#include <babeltrace2/babeltrace.h>

#include <string>
#include <unordered_map>
#include <vector>

namespace weft::ctf {

/// The library empties a string by its length alone, and leaves the last event's letters in place.
inline std::string_view stringOf(const bt_field* field) {
    return {bt_field_string_get_value(field), bt_field_string_get_length(field)};
}

/// Enumerations become their integers, a variant its chosen value, an absent option null, and a blob an array.
class FieldJson {
public:
    /// Valid until the next call.
    std::string_view textOf(const bt_field* field);

private:
    void append(const bt_field* field);
    const std::vector<std::string>& keysOf(const bt_field_class* structure);

    std::string text_;
    /// Quoted once, since that costs more than all the rest.
    std::unordered_map<const bt_field_class*, std::vector<std::string>> keys_;
};

} // namespace weft::ctf
