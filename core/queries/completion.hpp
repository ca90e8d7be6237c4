#pragma once

#include "core/filter/filter.hpp"
#include "core/queries/summary.hpp"

namespace weft {

struct Completion {
    /// Filter text, quoted where need be.
    std::string text;
    /// A few words for a second column: "thread name", "1,204 events".
    std::string hint;
};

struct Completions {
    /// What a choice replaces: the word at the cursor, or nothing.
    TextPlace place;
    /// Those that begin with the typed part come first, then those that contain it.
    std::vector<Completion> choices;
};

/// What can stand at byte `cursor` of a filter that is being typed: subjects and fields, operators, or the values of
/// the subject before it. It never throws, whatever the text.
Completions completeFilter(std::string_view text, std::size_t cursor, const TraceSummary& trace);

} // namespace weft
