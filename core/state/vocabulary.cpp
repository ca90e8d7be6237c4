#include "core/state/vocabulary.hpp"

#include "core/base/ids.hpp"

#include <array>

namespace weft {

std::string_view nameOf(Status status) {
    constexpr std::array names{"unknown", "running", "runnable", "sleeping", "blocked",
                               "stopped", "forked",  "exiting",  "zombie"};
    return names.at(raw(status));
}

std::string_view nameOf(Mode mode) {
    constexpr std::array names{"unknown", "user", "kernel", "syscall", "trap", "irq", "softirq"};
    return names.at(raw(mode));
}

std::string_view nameOf(ThreadKind kind) {
    constexpr std::array names{"unknown", "user", "kernel", "idle"};
    return names.at(raw(kind));
}

std::string_view nameOf(WakeReason reason) {
    constexpr std::array names{"unknown", "thread", "timer", "disk", "network", "interrupt"};
    return names.at(raw(reason));
}

} // namespace weft
