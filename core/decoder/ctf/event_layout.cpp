#include "core/decoder/ctf/event_layout.hpp"

#include "core/base/errors.hpp"
#include "core/decoder/ctf/text_words.hpp"
#include "core/import/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace weft::ctf {

namespace {

using Access = EventLayouts::Access;

constexpr const char* cpuMember = "cpu_id";

bool is(const bt_field_class* field, bt_field_class_type type) {
    return bt_field_class_type_is(bt_field_class_get_type(field), type) != BT_FALSE;
}

const bt_field_class* memberClass(const bt_field_class* structure, std::uint64_t index) {
    return bt_field_class_structure_member_borrow_field_class_const(
        bt_field_class_structure_borrow_member_by_index_const(structure, index));
}

void checkNesting(const bt_field_class* field, std::size_t depth) {
    if (depth > limits::nesting)
        throw OpenError(fmt::format("fields are nested deeper than the limit of {}", limits::nesting));
    if (is(field, BT_FIELD_CLASS_TYPE_ARRAY))
        checkNesting(bt_field_class_array_borrow_element_field_class_const(field), depth + 1);
    else if (is(field, BT_FIELD_CLASS_TYPE_OPTION))
        checkNesting(bt_field_class_option_borrow_field_class_const(field), depth + 1);
    else if (is(field, BT_FIELD_CLASS_TYPE_STRUCTURE))
        for (std::uint64_t index = 0; index < bt_field_class_structure_get_member_count(field); ++index)
            checkNesting(memberClass(field, index), depth + 1);
    else if (is(field, BT_FIELD_CLASS_TYPE_VARIANT))
        for (std::uint64_t index = 0; index < bt_field_class_variant_get_option_count(field); ++index)
            checkNesting(bt_field_class_variant_option_borrow_field_class_const(
                             bt_field_class_variant_borrow_option_by_index_const(field, index)),
                         depth + 1);
}

std::pair<Access, FieldKind> classify(const bt_field_class* field) {
    struct Rule {
        bt_field_class_type type;
        Access access;
        FieldKind kind;
    };
    constexpr std::array rules{
        Rule{BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER, Access::Unsigned, FieldKind::Unsigned},
        Rule{BT_FIELD_CLASS_TYPE_SIGNED_INTEGER, Access::Signed, FieldKind::Signed},
        Rule{BT_FIELD_CLASS_TYPE_STRING, Access::Text, FieldKind::Text},
        Rule{BT_FIELD_CLASS_TYPE_BOOL, Access::Boolean, FieldKind::Unsigned},
        Rule{BT_FIELD_CLASS_TYPE_BIT_ARRAY, Access::Bits, FieldKind::Unsigned},
        Rule{BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL, Access::Single, FieldKind::Real},
        Rule{BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL, Access::Double, FieldKind::Real},
    };
    for (const Rule& rule : rules)
        if (is(field, rule.type))
            return {rule.access, rule.kind};
    return {Access::Json, FieldKind::Json};
}

bool prefersHexadecimal(const bt_field_class* field) {
    if (is(field, BT_FIELD_CLASS_TYPE_ARRAY))
        return prefersHexadecimal(bt_field_class_array_borrow_element_field_class_const(field));
    return is(field, BT_FIELD_CLASS_TYPE_INTEGER) && bt_field_class_integer_get_preferred_display_base(field) ==
                                                         BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL;
}

/// The library has one set of these functions for signed enumerations and one for unsigned.
template <auto mappingAt, auto asMapping, auto rangesOf, auto asSet, auto rangeAt, auto lower, auto upper>
std::vector<EnumLabel> collectLabels(const bt_field_class* field) {
    std::vector<EnumLabel> labels;
    for (std::uint64_t index = 0; index < bt_field_class_enumeration_get_mapping_count(field); ++index) {
        const auto* mapping = mappingAt(field, index);
        const auto* ranges = rangesOf(mapping);
        for (std::uint64_t number = 0; number < bt_integer_range_set_get_range_count(asSet(ranges)); ++number)
            labels.push_back({bt_field_class_enumeration_mapping_get_label(asMapping(mapping)),
                              static_cast<std::uint64_t>(lower(rangeAt(ranges, number))),
                              static_cast<std::uint64_t>(upper(rangeAt(ranges, number)))});
    }
    std::ranges::sort(labels, {}, [](const EnumLabel& label) { return std::tie(label.low, label.name); });
    return labels;
}

std::vector<EnumLabel> labelsOf(const bt_field_class* field) {
    if (is(field, BT_FIELD_CLASS_TYPE_UNSIGNED_ENUMERATION))
        return collectLabels<bt_field_class_enumeration_unsigned_borrow_mapping_by_index_const,
                             bt_field_class_enumeration_unsigned_mapping_as_mapping_const,
                             bt_field_class_enumeration_unsigned_mapping_borrow_ranges_const,
                             bt_integer_range_set_unsigned_as_range_set_const,
                             bt_integer_range_set_unsigned_borrow_range_by_index_const,
                             bt_integer_range_unsigned_get_lower, bt_integer_range_unsigned_get_upper>(field);
    if (is(field, BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION))
        return collectLabels<bt_field_class_enumeration_signed_borrow_mapping_by_index_const,
                             bt_field_class_enumeration_signed_mapping_as_mapping_const,
                             bt_field_class_enumeration_signed_mapping_borrow_ranges_const,
                             bt_integer_range_set_signed_as_range_set_const,
                             bt_integer_range_set_signed_borrow_range_by_index_const, bt_integer_range_signed_get_lower,
                             bt_integer_range_signed_get_upper>(field);
    return {};
}

const bt_field* packetContextOf(const bt_event* event) {
    return bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event));
}

struct StoredMember {
    decltype(EventLayouts::Part::borrow) borrow;
    std::uint32_t index;
    std::string_view name;
    const bt_field_class* field;
    Access access;
    FieldKind kind;
    std::uint8_t words = 0;
};

bool areWords(const bt_field_class* structure, std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t index = first; index < first + count; ++index)
        if (index >= bt_field_class_structure_get_member_count(structure) ||
            !is(memberClass(structure, index), BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
            return false;
    return true;
}

/// In the order of the type's fields.
std::vector<StoredMember> storedMembers(const bt_event_class* event) {
    std::vector<StoredMember> members;
    const auto add = [&](const bt_field_class* structure, decltype(StoredMember::borrow) borrow) {
        for (std::uint32_t index = 0; structure && index < bt_field_class_structure_get_member_count(structure);
             ++index) {
            const char* name = bt_field_class_structure_member_get_name(
                bt_field_class_structure_borrow_member_by_index_const(structure, index));
            const bt_field_class* field = memberClass(structure, index);
            if (const auto text = wordTextOf(name); text && areWords(structure, index, text->words)) {
                members.push_back({borrow, index, text->name, field, Access::Words, FieldKind::Text,
                                   static_cast<std::uint8_t>(text->words)});
                index += text->words - 1;
            } else if (borrow != packetContextOf || std::string_view(name) != cpuMember) {
                const auto [access, kind] = classify(field);
                members.push_back({borrow, index, name, field, access, kind});
            }
        }
    };
    const bt_stream_class* stream = bt_event_class_borrow_stream_class_const(event);
    add(bt_event_class_borrow_payload_field_class_const(event), bt_event_borrow_payload_field_const);
    add(bt_stream_class_borrow_event_common_context_field_class_const(stream),
        bt_event_borrow_common_context_field_const);
    add(bt_event_class_borrow_specific_context_field_class_const(event), bt_event_borrow_specific_context_field_const);
    add(bt_stream_class_borrow_packet_context_field_class_const(stream), packetContextOf);
    return members;
}

/// In the order of the trace's types.
std::vector<const bt_event_class*> eventClasses(const bt_trace_class* trace) {
    std::vector<const bt_event_class*> classes;
    for (const bt_stream_class* stream : channelsOf(trace)) {
        const auto first = static_cast<std::ptrdiff_t>(classes.size());
        for (std::uint64_t index = 0; index < bt_stream_class_get_event_class_count(stream); ++index)
            classes.push_back(bt_stream_class_borrow_event_class_by_index_const(stream, index));
        std::ranges::sort(classes.begin() + first, classes.end(), {}, bt_event_class_get_id);
    }
    return classes;
}

} // namespace

EventLayouts::EventLayouts(const bt_trace_class* trace) {
    for (const bt_event_class* event : eventClasses(trace)) {
        Layout layout{static_cast<std::uint32_t>(layouts_.size())};
        for (const StoredMember& member : storedMembers(event)) {
            if (layout.parts.empty() || layout.parts.back().borrow != member.borrow)
                layout.parts.push_back({member.borrow});
            layout.parts.back().members.push_back({member.index, member.access, member.words});
        }
        layouts_.emplace(event, std::move(layout));
    }
}

std::vector<const bt_stream_class*> channelsOf(const bt_trace_class* trace) {
    std::vector<const bt_stream_class*> channels(bt_trace_class_get_stream_class_count(trace));
    for (std::size_t index = 0; index < channels.size(); ++index)
        channels[index] = bt_trace_class_borrow_stream_class_by_index_const(trace, index);
    std::ranges::sort(channels, {}, bt_stream_class_get_id);
    return channels;
}

std::uint32_t channelOf(const bt_stream_class* streamClass) {
    const auto channels = channelsOf(bt_stream_class_borrow_trace_class_const(streamClass));
    return static_cast<std::uint32_t>(std::ranges::find(channels, streamClass) - channels.begin());
}

std::vector<EventType> EventLayouts::describeTypes(const bt_trace_class* trace) {
    std::vector<EventType> types;
    for (const bt_event_class* event : eventClasses(trace)) {
        const char* name = bt_event_class_get_name(event);
        EventType type{.name = name != nullptr ? name : fmt::format("event {}", bt_event_class_get_id(event)),
                       .channel = channelOf(bt_event_class_borrow_stream_class_const(event))};
        for (const StoredMember& member : storedMembers(event)) {
            checkNesting(member.field, 1);
            const bool inPayload = member.borrow == bt_event_borrow_payload_field_const;
            type.fields.push_back({std::string(member.name), member.kind,
                                   inPayload ? FieldScope::Payload : FieldScope::Context,
                                   prefersHexadecimal(member.field), labelsOf(member.field)});
        }
        types.push_back(std::move(type));
    }
    return types;
}

bool EventLayouts::write(const bt_event* event, Timestamp time, StreamWriter& writer) {
    const Layout& layout = layouts_.find(bt_event_borrow_class_const(event))->second;
    std::uint64_t* slot = writer.addEvent(time, layout.typeIndex);
    bool fits = true;
    const auto store = [&](std::string_view text) {
        fits &= text.size() <= limits::fieldBytes;
        return writer.text(fits ? text : "");
    };
    for (const Part& part : layout.parts) {
        const bt_field* structure = part.borrow(event);
        for (const Member member : part.members) {
            const bt_field* field = bt_field_structure_borrow_member_field_by_index_const(structure, member.index);
            switch (member.access) {
            case Access::Unsigned: *slot = bt_field_integer_unsigned_get_value(field); break;
            case Access::Signed: *slot = static_cast<std::uint64_t>(bt_field_integer_signed_get_value(field)); break;
            case Access::Text: *slot = store(stringOf(field)); break;
            case Access::Words: {
                std::array<std::uint64_t, longestWordText / 8 + 1> words{};
                for (std::uint32_t word = 0; word < member.words; ++word)
                    words[word] = bt_field_integer_unsigned_get_value(
                        bt_field_structure_borrow_member_field_by_index_const(structure, member.index + word));
                *slot = writer.text(reinterpret_cast<const char*>(words.data()));
                break;
            }
            case Access::Boolean: *slot = bt_field_bool_get_value(field) != BT_FALSE ? 1 : 0; break;
            case Access::Bits: *slot = bt_field_bit_array_get_value_as_integer(field); break;
            case Access::Single:
                *slot = std::bit_cast<std::uint64_t>(double{bt_field_real_single_precision_get_value(field)});
                break;
            case Access::Double:
                *slot = std::bit_cast<std::uint64_t>(bt_field_real_double_precision_get_value(field));
                break;
            case Access::Json: *slot = store(json_.textOf(field)); break;
            }
            ++slot;
        }
    }
    return fits;
}

std::optional<std::uint32_t> cpuOf(const bt_packet* packet) {
    const bt_field* context = bt_packet_borrow_context_field_const(packet);
    const bt_field* field =
        context ? bt_field_structure_borrow_member_field_by_name_const(context, cpuMember) : nullptr;
    if (field == nullptr || !is(bt_field_borrow_class_const(field), BT_FIELD_CLASS_TYPE_INTEGER))
        return std::nullopt;
    const std::uint64_t cpu = is(bt_field_borrow_class_const(field), BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
                                  ? static_cast<std::uint64_t>(bt_field_integer_signed_get_value(field))
                                  : bt_field_integer_unsigned_get_value(field);
    return cpu < limits::cpus ? std::optional(static_cast<std::uint32_t>(cpu)) : std::nullopt;
}

} // namespace weft::ctf
