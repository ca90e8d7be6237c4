#pragma once

#include "core/filter/doubts.hpp"
#include "core/scheduler/scheduler.hpp"

// See doubtsAbout(). While a trace is read there are none, since what it lacks may still come.

namespace weft {

Ticket requestFilterDoubts(Scheduler& scheduler, Filter filter, Receiver<std::vector<FilterDoubt>> receive);

Ticket requestSubjectDoubts(Scheduler& scheduler, std::vector<Subject> subjects,
                            Receiver<std::vector<std::string>> receive);

} // namespace weft
