#pragma once

#include "core/requests/index.hpp"
#include "core/state/player.hpp"

namespace weft {

/// Appends a field's value as recorded, in JSON.
void appendFieldJson(std::string& out, const FieldType& type, const StoredEvent& event, std::size_t field);

/// Words one field of one event type for people, on one line: enumerations by label, addresses in hex, errors by name,
/// descriptors with their file.
class FieldText {
public:
    FieldText(const Index& index, TypeId type, std::size_t field);

    /// `state` is the one before the event. It may be null unless textsNeedState().
    void append(std::string& out, const Index& index, const Event& event, const State* state) const;

private:
    enum class Base : std::uint8_t { Decimal, Hexadecimal, HexadecimalIfLarge };
    enum class Note : std::uint8_t { None, Error, Label, File, Number };

    bool isHexadecimal(std::uint64_t bits) const;
    void appendList(std::string& out, std::string_view json) const;

    std::size_t field_;
    Base base_ = Base::Decimal;
    Note note_ = Note::None;
};

inline bool textsNeedState(const Binding& type) {
    return type.meaning == Meaning::CallEntry && (type.has(Role::Descriptor) || type.has(Role::OtherDescriptor));
}

} // namespace weft
