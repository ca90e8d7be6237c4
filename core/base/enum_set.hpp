#pragma once

#include <cstdint>
#include <initializer_list>

namespace weft {

/// A set of the values of an enumeration that has at most 32.
template <class Enum>
class EnumSet {
public:
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> values) {
        for (const Enum value : values)
            add(value);
    }

    constexpr void add(Enum value) { bits_ |= bit(value); }
    constexpr void add(EnumSet values) { bits_ |= values.bits_; }
    constexpr void remove(EnumSet values) { bits_ &= ~values.bits_; }
    constexpr void keepOnly(EnumSet values) { bits_ &= values.bits_; }

    constexpr bool has(Enum value) const { return (bits_ & bit(value)) != 0; }
    constexpr bool hasAny(EnumSet values) const { return (bits_ & values.bits_) != 0; }
    constexpr bool empty() const { return bits_ == 0; }

    constexpr EnumSet without(EnumSet values) const {
        EnumSet rest = *this;
        rest.remove(values);
        return rest;
    }

    bool operator==(const EnumSet&) const = default;

private:
    static constexpr std::uint32_t bit(Enum value) { return 1U << static_cast<unsigned>(value); }

    std::uint32_t bits_ = 0;
};

} // namespace weft
