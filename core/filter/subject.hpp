#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace weft {

enum class SubjectKind : std::uint8_t {
    Name,
    Time,
    Host,
    Cpu,
    OwnTid,
    Pid,
    Ppid,
    Vtid,
    PidNamespace,
    Comm,
    Mode,
    Submode,
    Status,
    Channel,
    Trace,
    Field,
    // Only LTTV has names for these.
    QualifiedName, ///< The event's name, alone or after its channel and a dot.
    Subname,       ///< The event's name without its provider or channel.
    TargetTid,
    Brand,
    Birth,
    FirstSeen,
};

/// Something that an event has a value of.
struct Subject {
    SubjectKind kind = SubjectKind::Name;
    /// For SubjectKind::Field.
    std::string field;

    bool operator==(const Subject&) const = default;
};

/// Reads `comm`, `fields.ret` or `state.pid`. Throws FilterError.
Subject parseSubject(std::string_view text);

/// A subject's value in one event; `std::monostate` where the trace does not tell. A time is its nanoseconds.
/// A text is valid as long as the Event is.
using SubjectValue = std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string_view>;

struct SubjectSpelling {
    std::string_view word;
    SubjectKind kind;
    /// For people. Empty for a word that is accepted but not offered.
    std::string_view meaning;
};

/// All but the fields.
std::span<const SubjectSpelling> subjectSpellings();

} // namespace weft
