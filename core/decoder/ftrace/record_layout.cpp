#include "core/decoder/ftrace/record_layout.hpp"

#include "core/decoder/ftrace/state_bits.hpp"
#include "core/decoder/integers.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace weft::ftrace {

namespace {

/// Every record begins with the id of its format.
constexpr std::size_t typeIdBytes = 2;
constexpr std::size_t countBytes = 4;

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool isIntegerSize(std::size_t bytes) {
    return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

/// A kernel stack is declared with 8 callers, and has as many as its field `size` says.
const tep_format_field* countOfStack(const tep_event& event, const tep_format_field& field) {
    const tep_format_field* first = event.format.fields;
    const bool isStack = std::string_view(event.name) == "kernel_stack" && std::string_view(field.name) == "caller" &&
                         first != nullptr && std::string_view(first->name) == "size" && first->size == countBytes;
    return isStack ? first : nullptr;
}

} // namespace

RecordLayouts::RecordLayouts(tep_handle* formats, KernelStrings strings)
    : bigEndian_(tep_is_file_bigendian(formats)), strings_(std::move(strings)) {
    for (tep_event** event = tep_list_events(formats, TEP_EVENT_SORT_ID); event != nullptr && *event != nullptr;
         ++event)
        addFormat(**event);
}

RecordLayouts::Field RecordLayouts::planField(const tep_event& event, const tep_format_field& field) {
    const auto has = [&](unsigned long flag) { return (field.flags & flag) != 0; };
    Field plan{.isSigned = has(TEP_FIELD_IS_SIGNED),
               .offset = static_cast<std::uint32_t>(field.offset),
               .bytes = static_cast<std::uint32_t>(field.size)};
    const std::string_view type = field.type != nullptr ? field.type : "";
    if (has(TEP_FIELD_IS_DYNAMIC) && plan.bytes == 4) {
        plan.place = has(TEP_FIELD_IS_RELATIVE) ? Place::PointedRelative : Place::Pointed;
    } else if (const tep_format_field* count = countOfStack(event, field)) {
        plan.place = Place::Counted;
        plan.countOffset = static_cast<std::uint32_t>(count->offset);
    } else if (plan.bytes == 0) {
        plan.place = Place::Rest;
    } else if (!has(TEP_FIELD_IS_ARRAY) && isIntegerSize(plan.bytes)) {
        // A system call's arguments point into the caller's memory.
        if (type == "const char *" && std::string_view(event.system) != "syscalls")
            plan.shape = Shape::KernelString;
        return plan;
    }

    // The library takes any array of bytes for a string, network addresses too.
    const bool isText = type.find("char") != std::string_view::npos &&
                        type.find("unsigned") == std::string_view::npos && !has(TEP_FIELD_IS_POINTER);
    plan.shape = isText ? Shape::Text : Shape::Array;
    plan.elementBytes = isIntegerSize(field.elementsize) ? field.elementsize : 1;
    return plan;
}

void RecordLayouts::addFormat(const tep_event& event) {
    Layout layout{static_cast<std::uint32_t>(types_.size())};
    EventType type{fmt::format("{}:{}", event.system, event.name)};
    std::vector<std::pair<std::string, Field>> derived;
    for (const tep_format_field* field : {event.format.common_fields, event.format.fields}) {
        for (; field != nullptr; field = field->next) {
            if (std::string_view(field->name) == "common_type")
                continue;
            Field plan = planField(event, *field);
            const bool isCode = plan.shape == Shape::Integer &&
                                isOneOf(field->name, {"ip", "parent_ip", "func", "function", "call_site"}) &&
                                (field->flags & (TEP_FIELD_IS_POINTER | TEP_FIELD_IS_LONG)) != 0;
            const FieldKind integer = plan.isSigned ? FieldKind::Signed : FieldKind::Unsigned;
            const FieldKind other = plan.shape == Shape::Array ? FieldKind::Json : FieldKind::Text;
            type.fields.push_back({.name = field->name,
                                   .kind = plan.shape == Shape::Integer ? integer : other,
                                   .hexadecimal = isCode || ((field->flags & TEP_FIELD_IS_POINTER) != 0 &&
                                                             plan.shape != Shape::KernelString)});
            if (type.name == "sched:sched_switch" && type.fields.back().name == "prev_state")
                type.fields.back().bitNames = stateBitsOf(event);
            layout.fields.push_back(plan);
            plan.shape = Shape::Symbol;
            if (isCode)
                derived.emplace_back(fmt::format("{}_symbol", field->name), plan);
        }
    }
    // These hold only the address of their text, which the file has a table of.
    if (isOneOf(type.name, {"ftrace:bprint", "ftrace:bputs"}))
        derived.emplace_back("message", Field{Shape::Message});
    for (const auto& [name, plan] : derived) {
        type.fields.push_back({name, FieldKind::Text, FieldScope::Context});
        layout.fields.push_back(plan);
    }
    if (layouts_.try_emplace(event.id, std::move(layout)).second)
        types_.push_back(std::move(type));
}

[[gnu::always_inline]] inline std::optional<std::string_view> RecordLayouts::locate(const Field& field,
                                                                                    std::string_view record) const {
    std::size_t offset = field.offset;
    std::size_t size = field.bytes;
    if (offset > record.size())
        return std::nullopt;
    if (field.place == Place::Counted && field.countOffset + countBytes <= record.size())
        return record.substr(offset,
                             loadInteger(&record[field.countOffset], countBytes, bigEndian_) * field.elementBytes);
    // Arrays of a fixed size may be recorded in part, as stacks are.
    if (field.place == Place::Rest || (field.place == Place::Fixed && field.shape == Shape::Array))
        return record.substr(offset, field.place == Place::Rest ? std::string_view::npos : size);
    if (field.place != Place::Fixed && offset + size <= record.size()) {
        const std::uint64_t pointer = loadInteger(&record[offset], size, bigEndian_);
        offset = (pointer & 0xFFFF) + (field.place == Place::PointedRelative ? offset + size : 0);
        size = pointer >> 16;
    }
    return offset + size <= record.size() ? std::optional(record.substr(offset, size)) : std::nullopt;
}

std::string_view RecordLayouts::arrayText(const Field& field, std::string_view bytes) {
    constexpr std::size_t longestNumber = 21;
    const std::size_t count = bytes.size() / field.elementBytes;
    text_.resize(std::max(text_.size(), count * longestNumber + 2));
    char* out = text_.data();
    *out++ = '[';
    for (std::size_t index = 0; index < count; ++index) {
        if (index > 0)
            *out++ = ',';
        const std::uint64_t value =
            loadInteger(&bytes[index * field.elementBytes], field.elementBytes, bigEndian_, field.isSigned);
        out = field.isSigned ? std::to_chars(out, out + longestNumber, static_cast<std::int64_t>(value)).ptr
                             : std::to_chars(out, out + longestNumber, value).ptr;
    }
    *out++ = ']';
    return {text_.data(), out};
}

std::string_view RecordLayouts::kernelString(std::uint64_t address) {
    const auto found = strings_.find(address);
    return found != strings_.end() ? found->second : text_ = fmt::format("{:x}", address);
}

std::string_view RecordLayouts::messageText(tep_handle* formats, tep_record& record) {
    trace_seq message{};
    trace_seq_init(&message);
    tep_print_event(formats, &message, &record, "%s", TEP_PRINT_INFO);
    text_ = std::string(absl::StripTrailingAsciiWhitespace({message.buffer, message.len}));
    trace_seq_destroy(&message);
    return text_;
}

bool RecordLayouts::write(tep_handle* formats, tep_record& record, Timestamp time, std::uint32_t firstType,
                          StreamWriter& writer) {
    if (record.size < static_cast<int>(typeIdBytes))
        return false;
    const std::string_view data(static_cast<const char*>(record.data), record.size);
    const auto layout = layouts_.find(loadInteger(data.data(), typeIdBytes, bigEndian_));
    if (layout == layouts_.end())
        return false;

    std::uint64_t* slot = writer.addEvent(time, firstType + layout->second.typeIndex);
    for (const Field& field : layout->second.fields) {
        const std::optional<std::string_view> bytes = locate(field, data);
        if (!bytes)
            return false;
        switch (field.shape) {
        case Shape::Integer: *slot = loadInteger(bytes->data(), field.bytes, bigEndian_, field.isSigned); break;
        case Shape::Text: *slot = writer.text(bytes->substr(0, bytes->find('\0'))); break;
        case Shape::Array: *slot = writer.text(arrayText(field, *bytes)); break;
        case Shape::KernelString:
            *slot = writer.text(kernelString(loadInteger(bytes->data(), field.bytes, bigEndian_)));
            break;
        case Shape::Message: *slot = writer.text(messageText(formats, record)); break;
        case Shape::Symbol: {
            const char* symbol = tep_find_function(formats, loadInteger(bytes->data(), field.bytes, bigEndian_));
            *slot = writer.text(symbol != nullptr ? symbol : "");
            break;
        }
        }
        ++slot;
    }
    return true;
}

} // namespace weft::ftrace
