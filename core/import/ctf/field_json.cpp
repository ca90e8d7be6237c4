#include "core/import/ctf/field_json.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace weft::ctf {

namespace {

template <class Integer>
void appendInteger(std::string& out, Integer value) {
    const fmt::format_int digits(value);
    out.append(digits.data(), digits.size());
}

template <class Real>
void appendReal(std::string& out, Real value) {
    out += std::isfinite(value) ? fmt::format("{}", value) : "null";
}

template <class AppendItem>
void appendList(std::string& out, std::string_view brackets, std::uint64_t count, const AppendItem& appendItem) {
    out += brackets.front();
    for (std::uint64_t index = 0; index < count; ++index) {
        if (index > 0)
            out += ',';
        appendItem(index);
    }
    out += brackets.back();
}

} // namespace

void appendJson(std::string& out, const bt_field* field) {
    const bt_field_class_type type = bt_field_get_class_type(field);
    const auto is = [type](bt_field_class_type wanted) { return bt_field_class_type_is(type, wanted) != BT_FALSE; };
    if (is(BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) {
        appendInteger(out, bt_field_integer_unsigned_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)) {
        appendInteger(out, bt_field_integer_signed_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_ARRAY)) {
        appendList(out, "[]", bt_field_array_get_length(field), [&](std::uint64_t index) {
            appendJson(out, bt_field_array_borrow_element_field_by_index_const(field, index));
        });
    } else if (is(BT_FIELD_CLASS_TYPE_STRUCTURE)) {
        const bt_field_class* structure = bt_field_borrow_class_const(field);
        appendList(out, "{}", bt_field_class_structure_get_member_count(structure), [&](std::uint64_t index) {
            appendJsonString(out, bt_field_class_structure_member_get_name(
                                      bt_field_class_structure_borrow_member_by_index_const(structure, index)));
            out += ':';
            appendJson(out, bt_field_structure_borrow_member_field_by_index_const(field, index));
        });
    } else if (is(BT_FIELD_CLASS_TYPE_STRING)) {
        appendJsonString(out, bt_field_string_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_VARIANT)) {
        appendJson(out, bt_field_variant_borrow_selected_option_field_const(field));
    } else if (is(BT_FIELD_CLASS_TYPE_OPTION) && bt_field_option_borrow_field_const(field) != nullptr) {
        appendJson(out, bt_field_option_borrow_field_const(field));
    } else if (is(BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)) {
        appendReal(out, bt_field_real_single_precision_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)) {
        appendReal(out, bt_field_real_double_precision_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_BOOL)) {
        appendInteger(out, bt_field_bool_get_value(field) != BT_FALSE ? 1 : 0);
    } else if (is(BT_FIELD_CLASS_TYPE_BIT_ARRAY)) {
        appendInteger(out, bt_field_bit_array_get_value_as_integer(field));
#ifdef WEFT_READS_CTF2
    } else if (is(BT_FIELD_CLASS_TYPE_BLOB)) {
        const std::uint8_t* bytes = bt_field_blob_get_data_const(field);
        appendList(out, "[]", bt_field_blob_get_length(field),
                   [&](std::uint64_t index) { appendInteger(out, unsigned{bytes[index]}); });
#endif
    } else {
        out += "null";
    }
}

} // namespace weft::ctf
