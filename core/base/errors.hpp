#pragma once

#include <stdexcept>

namespace weft {

/// Nothing could be read. The message is one sentence for the user that names the cause.
struct OpenError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The user typed something that has no meaning. The message says what would have.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A cache file does not hold what was written to it. The scheduler answers by building it again.
struct IndexDamaged : std::runtime_error {
    IndexDamaged() : std::runtime_error("The index is damaged.") {}
};

} // namespace weft
