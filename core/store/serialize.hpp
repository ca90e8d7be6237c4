#pragma once

#include "core/base/errors.hpp"

#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <bit>
#include <sstream>

// Heavy: include it from source files only.
//
// cereal's own binary archive believes any count that it reads, and allocates that much. These two do not.

namespace weft {

struct ByteOutput : cereal::OutputArchive<ByteOutput, cereal::AllowEmptyClassElision> {
    explicit ByteOutput(std::streambuf& target) : OutputArchive(this), bytes(target) {}

    std::streambuf& bytes;
};

struct ByteInput : cereal::InputArchive<ByteInput, cereal::AllowEmptyClassElision> {
    ByteInput(std::streambuf& source, std::uint64_t size) : InputArchive(this), bytes(source), remaining(size) {}

    std::streambuf& bytes;
    std::uint64_t remaining;
};

template <class Archive>
concept ByteArchive = std::same_as<Archive, ByteOutput> || std::same_as<Archive, ByteInput>;

template <class Pointer>
void save(ByteOutput& output, const cereal::BinaryData<Pointer>& block) {
    output.bytes.sputn(static_cast<const char*>(block.data), static_cast<std::streamsize>(block.size));
}

template <class Pointer>
void load(ByteInput& input, cereal::BinaryData<Pointer>& block) {
    const auto size = static_cast<std::streamsize>(block.size);
    if (input.bytes.sgetn(static_cast<char*>(block.data), size) != size)
        throw IndexDamaged();
    input.remaining -= block.size;
}

template <ByteArchive Archive, class Number>
requires std::is_arithmetic_v<Number>
void serialize(Archive& archive, Number& number) {
    archive(cereal::binary_data(&number, sizeof number));
    if constexpr (std::same_as<Number, bool>)
        if (std::bit_cast<std::uint8_t>(number) > 1)
            throw IndexDamaged();
}

template <ByteArchive Archive, class Count>
void serialize(Archive& archive, cereal::SizeTag<Count>& count) {
    archive(count.size);
    // Each element takes a byte at least.
    if constexpr (std::same_as<Archive, ByteInput>)
        if (count.size > archive.remaining)
            throw IndexDamaged();
}

template <ByteArchive Archive, class Value>
void serialize(Archive& archive, cereal::NameValuePair<Value>& named) {
    archive(named.value);
}

/// A struct that declares `using StoredAsBytes = void;` is stored as it lies in memory.
template <class Archive, class Value, class = typename Value::StoredAsBytes>
void serialize(Archive& archive, Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    archive(cereal::binary_data(&value, sizeof value));
}

} // namespace weft

CEREAL_SETUP_ARCHIVE_TRAITS(weft::ByteInput, weft::ByteOutput)

namespace weft {

template <class... Values>
void writeTo(std::streambuf& bytes, const Values&... values) {
    ByteOutput output(bytes);
    output(values...);
}

/// Reads what writeTo() wrote, which is `size` bytes. Throws IndexDamaged.
template <class... Values>
void readFrom(std::streambuf& bytes, std::uint64_t size, Values&... values) {
    ByteInput input(bytes, size);
    input(values...);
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
    readFrom(bytes, text.size(), values...);
}

} // namespace weft
