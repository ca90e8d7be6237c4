#include "core/wording/field_text.hpp"

#include "core/base/priority.hpp"
#include "core/base/text.hpp"
#include "core/state/bindings/call_rules.hpp"
#include "core/state/bindings/error_names.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace weft {

namespace {

template <class Integer>
void appendInteger(std::string& out, Integer value, int base = 10) {
    std::array<char, 24> digits;
    out +=
        std::string_view(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, base).ptr);
}

void appendHexadecimal(std::string& out, std::uint64_t bits) {
    out += "0x";
    appendInteger(out, bits, 16);
}

std::string_view labelOf(const FieldType& type, std::uint64_t value) {
    // Unsigned distances make one test serve signed ranges too.
    for (const EnumLabel& label : type.labels)
        if (value - label.low <= label.high - label.low)
            return label.name;
    return {};
}

/// Tracers leave many pointers unmarked. In a system call, `start` and the like are pointers too.
bool namesAddress(std::string_view name, bool ofCall) {
    static const absl::flat_hash_set<std::string_view> always{"ip",    "parent_ip", "call_site", "caller", "ptr",
                                                              "addr",  "address",   "baddr",     "vaddr",  "uaddr",
                                                              "timer", "hrtimer",   "function"};
    static const absl::flat_hash_set<std::string_view> inCalls{
        "buf",     "ubuf",      "buff", "buffer", "statbuf",   "brk",  "start", "uaddr2",
        "umyaddr", "uservaddr", "act",  "oact",   "nset",      "oset", "rqtp",  "rmtp",
        "dirent",  "tidptr",    "head", "optval", "stat_addr", "argv", "envp",  "msg"};
    return always.contains(name) || name.ends_with("_ptr") || (ofCall && inCalls.contains(name));
}

bool namesAmount(std::string_view name) {
    constexpr std::array words{"len", "size", "count", "off", "pos", "bytes"};
    return std::ranges::any_of(words, [&](const char* word) { return name.find(word) != std::string_view::npos; });
}

} // namespace

void appendFieldJson(std::string& out, const FieldType& type, const StoredEvent& event, std::size_t field) {
    switch (type.kind) {
    case FieldKind::Unsigned: return appendInteger(out, event.bits(field));
    case FieldKind::Signed: return appendInteger(out, event.integer(field));
    case FieldKind::Real: out += nlohmann::json(event.real(field)).dump(); return;
    case FieldKind::Text: return appendJsonString(out, event.text(field));
    case FieldKind::Json: out += event.text(field);
    }
}

FieldText::FieldText(const Index& index, TypeId type, std::size_t field)
    : field_(field), naming_(namingOf(index, type, field)) {
    const FieldType& described = index.store.type(type).fields[field];
    const Binding& binding = index.bindings.of(type);
    const bool ofCall = binding.meaning == Meaning::CallEntry || binding.meaning == Meaning::CallExit;
    for (const Role role : {Role::Priority, Role::OtherPriority})
        if (binding.has(role) && binding.field(role) == field)
            priorityOffset_ = binding.priorityOffset;

    if (described.hexadecimal || (described.kind == FieldKind::Unsigned && namesAddress(described.name, ofCall)))
        base_ = Base::Hexadecimal;
    else if (ofCall && !namesAmount(described.name))
        base_ = Base::HexadecimalIfLarge;
}

bool FieldText::isHexadecimal(std::uint64_t bits) const {
    // Where 64-bit kernels put a process's heap, libraries and stack.
    constexpr std::uint64_t lowestPointer = std::uint64_t{1} << 38;
    constexpr std::uint64_t endOfPointers = std::uint64_t{1} << 48;
    return base_ == Base::Hexadecimal ||
           (base_ == Base::HexadecimalIfLarge && bits >= lowestPointer && bits < endOfPointers);
}

void FieldText::appendList(std::string& out, std::string_view json) const {
    bool inString = false;
    for (std::size_t at = 0; at < json.size();) {
        std::size_t length = inString && json[at] == '\\' ? 2 : 1;
        inString ^= json[at] == '"';
        if (!inString && (json[at] == '-' || absl::ascii_isdigit(json[at]))) {
            length = std::min(json.find_first_of(",]}", at), json.size()) - at;
            const char* const end = json.data() + at + length;
            if (std::uint64_t bits = 0;
                std::from_chars(json.data() + at, end, bits).ptr == end && isHexadecimal(bits)) {
                appendHexadecimal(out, bits);
                at += length;
                continue;
            }
        }
        out += json.substr(at, length);
        at += length;
    }
}

template <class Word>
void FieldText::appendWorded(std::string& out, std::string_view text, Word word) {
    constexpr std::size_t longestKept = 512;
    constexpr std::size_t mostKept = 128;
    if (const auto found = worded_.find(absl::string_view(text.data(), text.size())); found != worded_.end()) {
        out += found->second;
        return;
    }
    const std::size_t start = out.size();
    word();
    if (worded_.size() == mostKept)
        worded_.clear();
    if (text.size() <= longestKept)
        worded_.emplace(text, out.substr(start));
}

void FieldText::appendNote(std::string& out, std::string_view note) {
    if (!note.empty())
        appendWorded(out, note, [&] { out += " (" + printable(note) + ')'; });
}

void FieldText::append(std::string& out, const Index& index, const Event& event, const State* state) {
    const FieldType& type = index.store.type(event.type).fields[field_];
    if (type.kind == FieldKind::Text || type.kind == FieldKind::Json) {
        const std::string_view text = event.text(field_);
        return appendWorded(out, text, [&] {
            type.kind == FieldKind::Text ? appendQuoted(out, text) : appendList(out, printable(text));
        });
    }
    if (type.kind == FieldKind::Real) {
        fmt::format_to(std::back_inserter(out), "{}", event.real(field_));
        return;
    }

    const std::int64_t value = event.integer(field_);
    if (const std::string_view error = naming_ == Naming::Error ? errorName(value) : ""; !error.empty()) {
        appendInteger(out, value);
        return appendNote(out, error);
    }
    if (isHexadecimal(event.bits(field_)))
        appendHexadecimal(out, event.bits(field_));
    else
        appendFieldJson(out, type, event, field_);

    if (priorityOffset_)
        appendNote(out, priorityText(static_cast<std::int16_t>(value + *priorityOffset_)));
    else if (naming_ == Naming::Label)
        appendNote(out, labelOf(type, event.bits(field_)));
    else if (naming_ == Naming::File)
        appendNote(out, fileOf(index, state, event, value));
    else if (naming_ == Naming::Number)
        appendNote(out, nameOfNumber(index.names, numberingOf(index.bindings.of(event.type), event.thread), value,
                                     index.bindings.of(event.stream)));
}

} // namespace weft
