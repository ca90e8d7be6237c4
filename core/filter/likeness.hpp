#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace weft {

/// The known word that `word` is most likely a mistake for, letter case aside: a slip of the fingers.
std::optional<std::string_view> mistypedWord(std::string_view word, std::span<const std::string_view> known);

/// The same, or else one that has more or less before or after it: `softirq_entry` and `irq_softirq_entry`.
std::optional<std::string_view> similarWord(std::string_view word, std::span<const std::string_view> known);

} // namespace weft
