#pragma once

#include <string_view>

namespace weft {

/// Whether only the kernel gives its threads such a name. perf and ftrace tell a kernel thread in no other way.
bool isKernelThreadName(std::string_view name);

} // namespace weft
