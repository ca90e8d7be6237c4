#include "core/wording/value_names.hpp"

#include "core/state/bindings/error_names.hpp"
#include "core/state/bindings/event_names.hpp"

#include <absl/strings/ascii.h>

namespace weft {

namespace {

/// The kernel's MAX_ERRNO.
constexpr std::int64_t highestError = 4095;

/// Calls and handlers are numbered from 0, but for the calls of MIPS's three ABIs and ARM's private ones.
constexpr auto usedNumbers = std::to_array<std::pair<std::int64_t, std::int64_t>>(
    {{0, 1024}, {4000, 4600}, {5000, 5600}, {6000, 6600}, {0xF0000, 0xF0010}});

EnumLabel labelFor(std::int64_t value, std::string_view name) {
    return {std::string(name), static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value)};
}

const std::vector<EnumLabel>& errors() {
    static const std::vector<EnumLabel> all = [] {
        std::vector<EnumLabel> labels;
        for (std::int64_t result = -1; result >= -highestError; --result)
            if (const std::string_view name = errorName(result); !name.empty())
                labels.push_back(labelFor(result, name));
        return labels;
    }();
    return all;
}

} // namespace

Naming namingOf(const Index& index, TypeId type, std::size_t field) {
    const Binding& binding = index.bindings.of(type);
    const auto plays = [&](Role role) { return binding.has(role) && binding.field(role) == field; };
    if (binding.meaning == Meaning::CallExit && plays(Role::Result))
        return Naming::Error;
    if (!index.store.type(type).fields[field].labels.empty())
        return Naming::Label;
    if (binding.usesDescriptors() && (plays(Role::Descriptor) || plays(Role::OtherDescriptor)))
        return Naming::File;
    const bool isNumbered = binding.numbering != Numbering::None && binding.meaning != Meaning::DumpName;
    return isNumbered && plays(Role::Number) ? Naming::Number : Naming::None;
}

std::string_view fileOf(const Index& index, const State* state, const Event& event, std::int64_t descriptor) {
    const FileTable* files = state && event.thread ? state->filesOf(*event.thread) : nullptr;
    return files ? index.names.text(files->pathOf(static_cast<std::int32_t>(descriptor))) : "";
}

std::vector<EnumLabel> namedValues(const Index& index, StreamId stream, TypeId type, std::size_t field) {
    const Naming naming = namingOf(index, type, field);
    if (naming != Naming::Number)
        return naming == Naming::Error ? errors() : index.store.type(type).fields[field].labels;
    std::vector<EnumLabel> labels;
    const Numbering numbering = index.bindings.of(type).numbering;
    for (const auto& [first, end] : usedNumbers)
        for (std::int64_t number = first; number < end; ++number)
            if (const std::string name = nameOfNumber(index.names, numbering, number, index.bindings.of(stream));
                !name.empty())
                labels.push_back(labelFor(number, name));
    return labels;
}

bool spellsName(std::string_view word, std::string_view name, Naming naming) {
    if (naming != Naming::Error)
        return word == name;
    return std::ranges::equal(word.substr(word.starts_with('-') ? 1 : 0), name, {}, absl::ascii_toupper);
}

} // namespace weft
