#include "core/queries/field_text.hpp"

#include "core/base/text.hpp"
#include "core/state/bindings/call_rules.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace weft {

namespace {

template <class Integer>
void appendInteger(std::string& out, Integer value, int base = 10) {
    std::array<char, 24> digits;
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, base).ptr);
}

void appendNote(std::string& out, std::string_view note) {
    if (note.empty())
        return;
    out += " (";
    out += printable(note);
    out += ')';
}

std::string_view labelOf(const FieldType& type, std::uint64_t value) {
    // Unsigned distances make one test serve signed ranges too.
    for (const EnumLabel& label : type.labels)
        if (value - label.low <= label.high - label.low)
            return label.name;
    return {};
}

std::string_view errorName(std::int64_t result) {
    constexpr std::array restarts{"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
                                  "ERESTART_RESTARTBLOCK"};
    constexpr std::int64_t firstRestart = 512;
    if (result >= 0 || result < -4095)
        return {};
    if (-result >= firstRestart && -result - firstRestart < std::ssize(restarts))
        return restarts[-result - firstRestart];
    const char* name = strerrorname_np(static_cast<int>(-result));
    return name ? name : "";
}

std::string_view fileOf(const Index& index, const State* state, const Event& event, std::int64_t descriptor) {
    const FileTable* files = state && event.thread ? state->filesOf(*event.thread) : nullptr;
    return files ? index.names.text(files->pathOf(static_cast<std::int32_t>(descriptor))) : "";
}

} // namespace

void appendFieldJson(std::string& out, const FieldType& type, const StoredEvent& event, std::size_t field) {
    switch (type.kind) {
    case FieldKind::Unsigned: return appendInteger(out, event.bits(field));
    case FieldKind::Signed: return appendInteger(out, event.integer(field));
    case FieldKind::Real:
        out += std::isfinite(event.real(field)) ? fmt::format("{:#}", event.real(field)) : "null";
        return;
    case FieldKind::Text: return appendJsonString(out, event.text(field));
    case FieldKind::Json: out += event.text(field);
    }
}

void appendFieldText(std::string& out, const Index& index, const Event& event, std::size_t field, const State* state) {
    const FieldType& type = index.store.type(event.type).fields[field];
    if (type.kind == FieldKind::Text)
        return appendQuoted(out, event.text(field));
    if (type.kind == FieldKind::Json) {
        out += printable(event.text(field));
        return;
    }
    if (type.kind == FieldKind::Real) {
        fmt::format_to(std::back_inserter(out), "{}", event.real(field));
        return;
    }

    const Binding& binding = index.bindings.of(event.type);
    const auto plays = [&](Role role) { return binding.has(role) && binding.field(role) == field; };
    const std::int64_t value = event.integer(field);
    const std::string_view error = binding.meaning == Meaning::CallExit && plays(Role::Result) ? errorName(value) : "";
    if (!error.empty()) {
        appendInteger(out, value);
        return appendNote(out, error);
    }
    if (type.hexadecimal) {
        out += "0x";
        appendInteger(out, event.bits(field), 16);
    } else {
        appendFieldJson(out, type, event, field);
    }

    if (!type.labels.empty()) {
        appendNote(out, labelOf(type, event.bits(field)));
    } else if (binding.meaning == Meaning::CallEntry && (plays(Role::Descriptor) || plays(Role::OtherDescriptor))) {
        appendNote(out, fileOf(index, state, event, value));
    } else if (binding.numbering != Numbering::None && binding.meaning != Meaning::DumpName && plays(Role::Number)) {
        appendNote(out, nameOfNumber(index.names, binding.numbering, value, index.bindings.of(event.stream)));
    }
}

} // namespace weft
