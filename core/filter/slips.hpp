#pragma once

#include "core/filter/expression.hpp"

// Filters that the grammar would take, though not as they were meant.

namespace weft {

/// Throws FilterError where plain text is the rest of a test: `tid == 181 || 182`, `fields.flags & 0x40`.
/// The text's tokens are `tokens[first]` up to `tokens[end]`, and `earlier` is the last test before it, or null.
void refuseHalfTest(const std::vector<Token>& tokens, std::size_t first, std::size_t end, const Expression* earlier);

/// Says how one test takes `value` as well as the values of `test`: "Write tid in (181, 182)".
std::string adviseList(const Expression& test, std::string_view value);

/// Whether a word begins as a number does.
bool looksNumeric(std::string_view word);

std::string explainNoNumber(std::string_view word);

} // namespace weft
