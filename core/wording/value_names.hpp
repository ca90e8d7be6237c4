#pragma once

#include "core/index/index.hpp"
#include "core/state/player.hpp"

// Which integers have names. The event list shows them and filters take them, so both ask here.

namespace weft {

enum class Naming : std::uint8_t {
    None,
    Error,  ///< A call's result.
    Label,  ///< An enumeration.
    Number, ///< The number of a call or handler.
    File,   ///< A descriptor, whose name only the state can tell.
};

Naming namingOf(const Index& index, TypeId type, std::size_t field);

/// Empty if unknown. `state` is the one before the event, or null.
std::string_view fileOf(const Index& index, const State* state, const Event& event, std::int64_t descriptor);

/// All values of an integer field that always have a name. `stream` is one of the type's trace.
std::vector<EnumLabel> namedValues(const Index& index, StreamId stream, TypeId type, std::size_t field);

/// Whether `word` is a value's name. An error's may have any letter case, and the sign that C gives it.
bool spellsName(std::string_view word, std::string_view name, Naming naming);

} // namespace weft
