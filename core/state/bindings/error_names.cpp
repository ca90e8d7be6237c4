#include "core/state/bindings/error_names.hpp"

#include <array>
#include <cstring>

namespace weft {

namespace {

/// The kernel's own, which a tracer sees and a program does not.
constexpr std::array internalErrors{"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
                                    "ERESTART_RESTARTBLOCK"};
constexpr std::int64_t firstInternal = 512;
constexpr std::int64_t lastError = firstInternal + std::ssize(internalErrors) - 1;

} // namespace

std::string_view errorName(std::int64_t result) {
    if (result >= 0 || result < -lastError)
        return {};
    const char* name =
        -result >= firstInternal ? internalErrors[-result - firstInternal] : strerrorname_np(static_cast<int>(-result));
    return name ? name : "";
}

} // namespace weft
