#pragma once

#include "core/filter/filter.hpp"
#include "core/filter/subject.hpp"

#include <vector>

namespace weft {

struct Index;

/// A part of a filter that does not fit the trace, and so is unlikely to select what was meant.
struct FilterDoubt {
    /// What is wrong, and what was likely meant.
    std::string message;
    TextPlace place;
    /// It is a mistake in any trace that has the field, rather than something that this trace lacks.
    bool isFault = false;
};

/// In the order of their places. It reads no events, only what the index knows of them.
std::vector<FilterDoubt> doubtsAbout(const Index& index, const Filter& filter);

/// A sentence for each of the subjects that is a field which no event has.
std::vector<std::string> doubtsAbout(const Index& index, std::span<const Subject> subjects);

} // namespace weft
