#pragma once

#include "core/state/player.hpp"
#include "core/wording/value_names.hpp"

namespace weft {

/// Appends a field's value as recorded, in JSON.
void appendFieldJson(std::string& out, const FieldType& type, const StoredEvent& event, std::size_t field);

/// Words one field of one event type for people, on one line: enumerations by label, addresses in hex, errors by name,
/// descriptors with their file.
class FieldText {
public:
    FieldText(const Index& index, TypeId type, std::size_t field);

    /// `state` is the one before the event. It may be null unless the type usesDescriptors().
    void append(std::string& out, const Index& index, const Event& event, const State* state);

private:
    enum class Base : std::uint8_t { Decimal, Hexadecimal, HexadecimalIfLarge };

    bool isHexadecimal(std::uint64_t bits) const;
    void appendList(std::string& out, std::string_view json) const;
    void appendNote(std::string& out, std::string_view note);
    /// Appends what `word()` appends for `text`.
    template <class Word>
    void appendWorded(std::string& out, std::string_view text, Word word);

    std::size_t field_;
    Base base_ = Base::Decimal;
    /// Set for a priority.
    std::optional<int> priorityOffset_;
    Naming naming_;
    /// A field has the same few names, paths and labels again and again.
    absl::flat_hash_map<std::string, std::string> worded_;
};

} // namespace weft
