#include "core/decoder/ctf/event_size.hpp"

#include <algorithm>

namespace weft::ctf {

namespace {

constexpr std::uint64_t shortestHeaderBytes = 4;

/// Without a `field`, parts whose size varies count as empty.
std::uint64_t bitsOf(const bt_field_class* type, const bt_field* field) {
    if (type == nullptr)
        return 0;
    const auto is = [kind = bt_field_class_get_type(type)](bt_field_class_type wanted) {
        return bt_field_class_type_is(kind, wanted) != BT_FALSE;
    };
    if (is(BT_FIELD_CLASS_TYPE_INTEGER))
        return bt_field_class_integer_get_field_value_range(type);
    if (is(BT_FIELD_CLASS_TYPE_REAL))
        return is(BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL) ? 64 : 32;
    if (is(BT_FIELD_CLASS_TYPE_STRING))
        return field != nullptr ? 8 * bt_field_string_get_length(field) : 0;

    std::uint64_t bits = 0;
    if (is(BT_FIELD_CLASS_TYPE_STRUCTURE)) {
        for (std::uint64_t index = 0; index < bt_field_class_structure_get_member_count(type); ++index)
            bits += bitsOf(bt_field_class_structure_member_borrow_field_class_const(
                               bt_field_class_structure_borrow_member_by_index_const(type, index)),
                           field != nullptr ? bt_field_structure_borrow_member_field_by_index_const(field, index)
                                            : nullptr);
    } else if (is(BT_FIELD_CLASS_TYPE_ARRAY) && field != nullptr) {
        for (std::uint64_t index = 0; index < bt_field_array_get_length(field); ++index)
            bits += bitsOf(bt_field_class_array_borrow_element_field_class_const(type),
                           bt_field_array_borrow_element_field_by_index_const(field, index));
    } else if (is(BT_FIELD_CLASS_TYPE_STATIC_ARRAY)) {
        bits = bt_field_class_array_static_get_length(type) *
               bitsOf(bt_field_class_array_borrow_element_field_class_const(type), nullptr);
    } else if (is(BT_FIELD_CLASS_TYPE_VARIANT) && field != nullptr) {
        const bt_field* chosen = bt_field_variant_borrow_selected_option_field_const(field);
        bits = bitsOf(bt_field_borrow_class_const(chosen), chosen);
    }
    return bits;
}

} // namespace

std::uint64_t leastBytesOf(const bt_event* event) {
    std::uint64_t bits = 0;
    for (const bt_field* part :
         {bt_event_borrow_common_context_field_const(event), bt_event_borrow_specific_context_field_const(event),
          bt_event_borrow_payload_field_const(event)})
        if (part != nullptr)
            bits += bitsOf(bt_field_borrow_class_const(part), part);
    return shortestHeaderBytes + bits / 8;
}

std::uint64_t leastBytesOfLargestType(const bt_stream_class* channel) {
    std::uint64_t bits = 0;
    for (std::uint64_t index = 0; index < bt_stream_class_get_event_class_count(channel); ++index) {
        const bt_event_class* type = bt_stream_class_borrow_event_class_by_index_const(channel, index);
        bits = std::max(bits, bitsOf(bt_event_class_borrow_specific_context_field_class_const(type), nullptr) +
                                  bitsOf(bt_event_class_borrow_payload_field_class_const(type), nullptr));
    }
    bits += bitsOf(bt_stream_class_borrow_event_common_context_field_class_const(channel), nullptr);
    return shortestHeaderBytes + bits / 8;
}

} // namespace weft::ctf
