#pragma once

#include "core/store/schema.hpp"

struct tep_event;

namespace weft::ftrace {

/// What the print format of `sched_switch` calls the bits of `prev_state`.
std::vector<BitName> stateBitsOf(const tep_event& event);

} // namespace weft::ftrace
