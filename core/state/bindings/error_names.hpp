#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// `ENOENT` for a system call's result of -2. Empty for a result that is no error.
std::string_view errorName(std::int64_t result);

} // namespace weft
