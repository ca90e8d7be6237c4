#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft::ftrace {

/// How many events a page of the kernel's buffer says were missed before it: 0 if it had no room for the count, and
/// nothing if none were. The libraries overlook it where the page's first event follows a long pause.
std::optional<std::uint64_t> missedBefore(std::string_view page, std::size_t longBytes, bool bigEndian);

} // namespace weft::ftrace
