#pragma once

#include "core/state/vocabulary.hpp"

// What the names mean that the kernel gives its threads and handlers.

namespace weft {

/// Whether only the kernel gives its threads such a name. perf and ftrace tell a kernel thread in no other way.
bool isKernelThreadName(std::string_view name);
Duty dutyOf(std::string_view thread);

/// What a wake-up is put down to that comes from the handler of this name.
WakeReason reasonOfIrq(std::string_view handler);

} // namespace weft
