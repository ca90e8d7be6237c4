#pragma once

#include "core/state/thread.hpp"

namespace weft {

/// What a system call does to descriptors, and which of its arguments say so.
struct CallRule {
    struct Argument {
        /// Alternatives with spaces between, for tracers that name arguments.
        std::string_view names;
        /// For tracers that list them.
        int position = -1;
    };

    /// How `flags` and `command` are read.
    enum class Style : std::uint8_t {
        OpenFlags,
        AlwaysCloseOnExec,
        LowestBitIsCloseOnExec,
        Fcntl,
        Ioctl,
        CloseRange,
        Clone,
        Fork,
    };

    FileEffect effect = FileEffect::None;
    Argument descriptor;
    Argument flags;
    Style style = Style::OpenFlags;
    /// The name of what it opens, if that has no path.
    std::string_view opens;
    Argument other;
    Argument command;
};

/// Null for a call that has nothing to do with descriptors.
const CallRule* findCallRule(std::string_view call);

/// Empty where the tracer did not record the argument.
struct CallValues {
    std::optional<std::int64_t> descriptor;
    std::optional<std::int64_t> other;
    std::optional<std::int64_t> flags;
    std::optional<std::int64_t> command;
};

/// All but the path.
CallArguments interpretCall(const CallRule& rule, const CallValues& values);

bool hasCloseOnExec(std::int64_t openFlags);
CallArguments interpretCloneFlags(std::int64_t flags);

} // namespace weft
