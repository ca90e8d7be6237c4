#pragma once

#include "core/base/errors.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// Heavy: include it from source files only.

namespace weft {

/// A struct that declares `using StoredAsBytes = void;` is stored as it lies in memory.
template <class Archive, class Value, class = typename Value::StoredAsBytes>
void serialize(Archive& archive, Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    archive(cereal::binary_data(&value, sizeof value));
}

template <class... Values>
void writeTo(std::streambuf& bytes, const Values&... values) {
    std::ostream stream(&bytes);
    cereal::BinaryOutputArchive archive(stream);
    archive(values...);
}

/// Reads what writeTo() wrote. Throws IndexDamaged.
template <class... Values>
void readFrom(std::streambuf& bytes, Values&... values) {
    std::istream stream(&bytes);
    try {
        cereal::BinaryInputArchive archive(stream);
        archive(values...);
    } catch (const std::exception&) {
        throw IndexDamaged();
    }
}

template <class... Values>
std::string toBytes(const Values&... values) {
    std::stringbuf bytes;
    writeTo(bytes, values...);
    return std::move(bytes).str();
}

/// Reads what toBytes() wrote. Throws IndexDamaged.
template <class... Values>
void fromBytes(std::string_view text, Values&... values) {
    std::stringbuf bytes{std::string(text)};
    readFrom(bytes, values...);
}

} // namespace weft
