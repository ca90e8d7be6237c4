#include "core/decoder/ctf/field_json.hpp"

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

std::string_view FieldJson::textOf(const bt_field* field) {
    text_.clear();
    append(field);
    return text_;
}

const std::vector<std::string>& FieldJson::keysOf(const bt_field_class* structure) {
    const auto [entry, isNew] = keys_.try_emplace(structure);
    for (std::uint64_t index = 0; isNew && index < bt_field_class_structure_get_member_count(structure); ++index) {
        std::string& key = entry->second.emplace_back();
        appendJsonString(key, bt_field_class_structure_member_get_name(
                                  bt_field_class_structure_borrow_member_by_index_const(structure, index)));
        key += ':';
    }
    return entry->second;
}

void FieldJson::append(const bt_field* field) {
    std::string& out = text_;
    const bt_field_class_type type = bt_field_get_class_type(field);
    const auto is = [type](bt_field_class_type wanted) { return bt_field_class_type_is(type, wanted) != BT_FALSE; };
    if (is(BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) {
        appendInteger(out, bt_field_integer_unsigned_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)) {
        appendInteger(out, bt_field_integer_signed_get_value(field));
    } else if (is(BT_FIELD_CLASS_TYPE_ARRAY)) {
        appendList(out, "[]", bt_field_array_get_length(field), [&](std::uint64_t index) {
            append(bt_field_array_borrow_element_field_by_index_const(field, index));
        });
    } else if (is(BT_FIELD_CLASS_TYPE_STRUCTURE)) {
        const std::vector<std::string>& keys = keysOf(bt_field_borrow_class_const(field));
        appendList(out, "{}", keys.size(), [&](std::uint64_t index) {
            out += keys[index];
            append(bt_field_structure_borrow_member_field_by_index_const(field, index));
        });
    } else if (is(BT_FIELD_CLASS_TYPE_STRING)) {
        appendJsonString(out, stringOf(field));
    } else if (is(BT_FIELD_CLASS_TYPE_VARIANT)) {
        append(bt_field_variant_borrow_selected_option_field_const(field));
    } else if (is(BT_FIELD_CLASS_TYPE_OPTION) && bt_field_option_borrow_field_const(field) != nullptr) {
        append(bt_field_option_borrow_field_const(field));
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
