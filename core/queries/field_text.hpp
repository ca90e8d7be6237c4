#pragma once

#include "core/requests/index.hpp"
#include "core/state/player.hpp"

namespace weft {

/// Appends a field's value as recorded, in JSON.
void appendFieldJson(std::string& out, const FieldType& type, const StoredEvent& event, std::size_t field);

/// Appends a field's value for people, on one line: enumerations by label, addresses in hex, errors by name.
/// With `state`, which is the one before the event, a descriptor is followed by its file.
void appendFieldText(std::string& out, const Index& index, const Event& event, std::size_t field, const State* state);

} // namespace weft
