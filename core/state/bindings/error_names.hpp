#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft {

/// `ENOENT` for a system call's result of -2. Empty for a result that is no error.
std::string_view errorName(std::int64_t result);

/// The reverse, in any letter case.
std::optional<std::int64_t> resultNamed(std::string_view name);

} // namespace weft
