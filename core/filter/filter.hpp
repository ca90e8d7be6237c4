#pragma once

#include "core/base/errors.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

// The filter language of docs/filters.md. Nothing here needs a trace, so any thread can use it.

namespace weft {

/// A part of a text, in bytes of UTF-8. It is empty where something is missing.
struct TextPlace {
    std::size_t offset = 0;
    std::size_t length = 0;

    bool operator==(const TextPlace&) const = default;
};

/// For a terminal: the message, then `text` with a line of carets below the place.
std::string pointAt(TextPlace place, std::string_view text, std::string_view message);

/// `what()` names the wrong word or the missing one.
struct FilterError : InputError {
    FilterError(const std::string& message, TextPlace where) : InputError(message), place(where) {}

    std::string withCaret(std::string_view text) const { return pointAt(place, text, what()); }

    TextPlace place;
};

struct Expression;

/// A parsed filter. It is immutable, and cheap to copy.
class Filter {
public:
    static constexpr std::size_t maxLength = 16'384;
    /// Of brackets and negations within each other.
    static constexpr std::size_t maxDepth = 64;

    /// Matches every event.
    Filter() = default;
    /// For one that was not typed.
    explicit Filter(Expression root);
    /// Blank text matches every event. Throws FilterError.
    static Filter parse(std::string_view text);

    bool matchesAll() const { return !root_; }
    /// As it was typed.
    const std::string& text() const { return text_; }
    /// Null if it matches all.
    const Expression* root() const { return root_.get(); }

private:
    std::string text_;
    std::shared_ptr<const Expression> root_;
};

/// Text as a value in a filter, in quotes where it needs them: `gzip`, `"kworker/0:1 (x)"`.
std::string filterValue(std::string_view text);

/// `fields.ret`, with quotes around a name that needs them.
std::string fieldSubject(std::string_view field);

/// A filter for the events whose field has the value of a `FieldRecord::json`: `fields.ret == -2`.
std::string fieldFilter(std::string_view field, std::string_view json);

/// `first && second`, with the brackets that they need. Either may be blank.
std::string bothFilters(std::string_view first, std::string_view second);

} // namespace weft
